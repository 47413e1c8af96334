#!/usr/bin/env node
var s=require("./chunks/chunk-FIW4W4HG.js"),r=require("./chunks/chunk-3CR36NOX.js"),e=process.argv.slice(2);Number.parseInt(process.versions.node,10)<24?(console.error(`Forgeline needs Node 26, and this is Node ${process.versions.node}: get it from https://nodejs.org.`),process.exitCode=1):e.length===1&&(e[0]==="--version"||e[0]==="-v")?process.getBuiltinModule("node:fs").writeSync(1,`${s.a}
`):(process.exitCode=1,(async()=>require("./chunks/run-cli-3L5J2GT2.js"))().then(async({runCli:o})=>{process.exitCode=await o(e)}));
