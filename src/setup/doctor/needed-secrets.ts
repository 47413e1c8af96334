import { tokenEnvOf } from "../../core/channels/address.ts";
import type { Definitions } from "../../core/definitions.ts";
import { CHANNELS } from "../../core/target.ts";

export interface Need {
  variable: string;
  by: string;
}

/** The variables that the definitions name, other than the models' keys. */
export function neededSecrets({ settings, workflows }: Definitions): Need[] {
  const needs = (by: string, ...names: (string | undefined)[]) =>
    names.flatMap((variable) => (variable ? [{ variable, by }] : []));
  return [
    ...needs("setup", ...(settings.setup?.secrets ?? [])),
    ...CHANNELS.filter((name) => settings.channels[name]).flatMap((name) =>
      needs(`the channel ${name}`, tokenEnvOf(settings, name)),
    ),
    ...Object.entries(settings.mcpServers).flatMap(([name, server]) =>
      needs(`the MCP server ${name}`, ...(server.kind === "stdio" ? server.env : [server.tokenEnv])),
    ),
    ...[...workflows.values()].flatMap(({ file, nodes }) =>
      [...nodes.values()].flatMap((node) =>
        node.kind === "run" && node.command.kind === "own"
          ? needs(`the node ${node.id} in ${file}`, ...node.command.command.secrets)
          : [],
      ),
    ),
  ];
}
