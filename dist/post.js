process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-YPP3WYPQ.js"))().then(({cleanUp:e})=>e());
