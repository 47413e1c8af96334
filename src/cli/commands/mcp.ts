import { join } from "node:path";
import { serveTools } from "../../mcp/serve-tools.ts";
import type { Run } from "../command.ts";
import { PACKAGE_DIR } from "../package-dir.ts";
import { note } from "../print.ts";
import { COMMANDS } from "../tables/all-commands.ts";

export const mcp: Run = async ({ options, cwd, env }) => {
  if (process.stdin.isTTY) note("This is a server for an MCP client to start. Ctrl-D stops it.");
  const cli = join(PACKAGE_DIR, "dist/cli.js");
  const server = serveTools({ commands: COMMANDS, allowApprove: options["allow-approve"] === true, cli, cwd, env });
  await new Promise((stop) => {
    process.stdin.once("end", stop).once("close", stop);
    process.once("SIGINT", stop).once("SIGTERM", stop);
  });
  await server.close();
  return { text: "" };
};
