import { composePrompt, type PromptRequest } from "../../agent/prompt/compose-prompt.ts";
import { readGuide } from "../../agent/prompt/guide.ts";
import { MEMORY_FILE } from "../../core/layout.ts";
import { textOf } from "../../files/text-of.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** The repository's own instructions count as a definition, so they never come from a work branch. */
export async function systemPromptOf(
  snapshot: Snapshot,
  request: Pick<PromptRequest, "bot" | "role" | "ending" | "tools">,
): Promise<string> {
  const { definitions, readDefinition } = snapshot;
  const [kept, guide] = await Promise.all([snapshot.readState([MEMORY_FILE]), readGuide(readDefinition)]);
  const memory = { file: `${snapshot.root}/${MEMORY_FILE}`, text: textOf(kept.get(MEMORY_FILE) ?? new Uint8Array()) };
  return composePrompt({ ...request, definitions, readDefinition, guide, memory });
}
