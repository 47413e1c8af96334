#!/usr/bin/env node
import { version } from "../../package.json";

const args = process.argv.slice(2);
// Node 24 is let through: it runs the Action, and so the copy of the CLI beside it.
if (Number.parseInt(process.versions.node, 10) < 24) {
  console.error(`Forgeline needs Node 26, and this is Node ${process.versions.node}: get it from https://nodejs.org.`);
  process.exitCode = 1;
} else if (args.length === 1 && (args[0] === "--version" || args[0] === "-v")) {
  // Both `process.stdout` and an import of node:fs would load Node's streams, which takes longer than all the rest.
  process.getBuiltinModule("node:fs").writeSync(1, `${version}\n`);
} else {
  // A command that never settles has not done its work.
  process.exitCode = 1;
  import("./start/start-cli.ts").then(async ({ startCli }) => {
    process.exitCode = await startCli(args);
  });
}
