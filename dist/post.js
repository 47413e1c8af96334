process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-5XNDYMV6.js"))().then(({cleanUp:e})=>e());
