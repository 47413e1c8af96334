#!/usr/bin/env node
import { version } from "../../package.json";

const args = process.argv.slice(2);
if (args.length === 1 && (args[0] === "--version" || args[0] === "-v")) process.stdout.write(`${version}\n`);
else process.exitCode = await (await import("./run-cli.ts")).runCli(args);
