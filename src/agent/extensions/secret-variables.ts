import type { Settings } from "../../core/definitions.ts";

/** The names of the environment variables that MCP servers are given. */
export function secretVariables({ mcpServers }: Settings): string[] {
  const names = Object.values(mcpServers).flatMap((server) =>
    server.kind === "stdio" ? server.env : (server.tokenEnv ?? []),
  );
  return [...new Set(names)];
}
