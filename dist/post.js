process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-AP3ITQKH.js"))().then(({cleanUp:e})=>e());
