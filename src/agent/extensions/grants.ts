import type { Settings } from "../../core/definitions.ts";
import { foldToolName } from "../../files/tool-names.ts";

export const toolsFolder = ({ home }: Settings) => `${home}/tools`;

/** Whether a path within the tools' folder is imported. */
export function isModule(path: string): boolean {
  return /\.m?js$/.test(path) && !/(^|\/)(node_modules\/|\.)|\.(test|spec)\.m?js$/.test(path);
}

export interface ServerGrant {
  server: string;
  /** A name, or the start of one and then `*`. */
  tool: string;
}

/** Reads `server`, `server__tool`, Claude Code's `mcp__server__tool` and Copilot's `server/tool`. */
export function serverGrant(typed: string, { mcpServers }: Settings): ServerGrant | undefined {
  const [, name = "", tool = "*"] = /^(?:mcp__)?(.*?)(?:(?:__|\/)(.*))?$/is.exec(typed) ?? [];
  const server = Object.keys(mcpServers).find((known) => isSameName(known, name));
  return server ? { server, tool } : undefined;
}

export function isSameName(one: string, other: string): boolean {
  return foldToolName(one) === foldToolName(other);
}
