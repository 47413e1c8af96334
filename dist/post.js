process.env.STATE_working&&!process.env.STATE_finished&&(async()=>require("./chunks/clean-up-T7JAL6RT.js"))().then(({cleanUp:e})=>e());
