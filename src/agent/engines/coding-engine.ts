export type ProtocolName = "messages" | "responses" | "chat";

/** The name under which an engine knows Forgeline's MCP server. */
export const MCP_NAME = "forgeline";

/** How to install and start one maker's CLI. */
export interface CodingEngine {
  package: string;
  version: string;
  /** The package's script that starts the program for this platform. */
  launcher: string;
  /** The built-in providers that it works with, in the order in which their keys are tried. */
  providers: Record<string, ProtocolName>;
  /** What it speaks to a provider of the user's own. */
  protocol: ProtocolName;
  /** Its own tools, by the tool of Forgeline's that they stand in for. */
  tools: Record<string, string[]>;
  launch(job: EngineJob): Launch;
}

export interface EngineJob {
  dir: string;
  home: string;
  system: string;
  prompt: string;
  model: { id: string; protocol: ProtocolName; contextWindow?: number };
  /** The proxy's origin, and a key that is good only there. */
  proxy: { url: string; key: string };
  mcp: { url: string; headers: Record<string, string> };
  /** Those of its own tools that the bot is granted. */
  tools: string[];
  /** No wait of the engine's own should be shorter. */
  timeoutMs: number;
}

export interface Launch {
  args: string[];
  env: Record<string, string>;
  /** Written before it starts, by absolute path. */
  files: Record<string, string>;
  input: string;
}
