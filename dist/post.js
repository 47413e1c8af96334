process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-7F2G2T6T.js"))().then(({cleanUp:e})=>e());
