process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-6SFVASCN.js"))().then(({cleanUp:e})=>e());
