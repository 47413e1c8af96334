process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-AMNNZEN5.js"))().then(({cleanUp:e})=>e());
