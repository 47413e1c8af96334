#!/usr/bin/env node
var s=require("./chunks/chunk-FIW4W4HG.js"),i=require("./chunks/chunk-3CR36NOX.js"),e=process.argv.slice(2);e.length===1&&(e[0]==="--version"||e[0]==="-v")?process.getBuiltinModule("node:fs").writeSync(1,`${s.a}
`):(process.exitCode=1,(async()=>require("./chunks/run-cli-QXQEMBIZ.js"))().then(async({runCli:r})=>{process.exitCode=await r(e)}));
