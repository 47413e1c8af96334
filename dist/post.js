process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-F53G3LSP.js"))().then(({cleanUp:e})=>e());
