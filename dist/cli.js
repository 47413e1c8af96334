#!/usr/bin/env node
import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as i}from"./chunks/chunk-JHYIXDBG.js";import"./chunks/chunk-ZUFGXFEK.js";var e=process.argv.slice(2);e.length===1&&(e[0]==="--version"||e[0]==="-v")?process.getBuiltinModule("node:fs").writeSync(1,`${i}
`):process.exitCode=await(await import("./chunks/run-cli-S3KFRYZB.js")).runCli(e);
