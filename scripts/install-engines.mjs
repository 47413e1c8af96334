// Installs every coding engine into .tools/engines, for the tests, with the installer that jobs use.
import { resolve } from "node:path";
import { ENGINES } from "../src/agent/engines/engines.ts";
import { installEngine } from "../src/agent/engines/install-engine.ts";

const folder = resolve(import.meta.dirname, "../.tools/engines");
for (const name of Object.keys(ENGINES)) console.log(await installEngine(name, folder, process.env));
