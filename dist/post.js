process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-AGAP7QWM.js"))().then(({cleanUp:e})=>e());
