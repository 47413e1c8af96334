/** Something that a bot can call. `End` is what a call that ends the job hands back. */
export interface Tool<End = never> {
  name: string;
  description: string;
  /** A JSON Schema for an object. */
  parameters: Record<string, unknown>;
  /** Checks `input` itself. An error tells the model how to correct the call. */
  execute(input: unknown, signal: AbortSignal): Promise<ToolResult<End>>;
}

export type ToolResult<End = never> =
  { kind: "output"; text: string } | { kind: "error"; text: string } | { kind: "end"; value: End };
