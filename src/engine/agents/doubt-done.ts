import type { Finish } from "../../agent/tools/finish.ts";
import { WRITING_TOOLS } from "../../core/jobs/can-write.ts";
import type { Errand } from "./run-agent.ts";

/** Every bot has these, and they show nothing about its work. */
const UNCOUNTED = new Set(["finish", "getDatetime"]);
const LOOKING = new Set(["readFile", "listFiles", "searchFiles", "diff", "findTodoItems", "loadSkill", "checkLinks"]);
const CHANGING = new Set<string>(WRITING_TOOLS);

/** Refuses `done` from a bot whose own calls show that it cannot have done the work. */
export function doubtDone(errand: Errand): Errand {
  const worked = new Set<string>();
  const refused = new Map<string, string>();
  function count(name: string, error: string | undefined): void {
    if (UNCOUNTED.has(name)) return;
    if (error === undefined) worked.add(name);
    else refused.set(name, `${name}: ${error}`);
  }

  function doubts({ outcome, report }: Finish): string[] {
    // A report may be the whole of the work, and a bot often tries to write it as a file first.
    const hasOnlyLooked = !report && worked.isSubsetOf(LOOKING);
    const [, last] =
      [...refused].findLast(([name]) => worked.size === 0 || (hasOnlyLooked && CHANGING.has(name))) ?? [];
    if (outcome !== "done" || !last) return [];
    const what = worked.size === 0 ? "call" : "change";
    return [
      `Every ${what} that you tried was refused or failed (${last}). Find a way that works, or finish as blocked, or as noop if nothing needed doing.`,
    ];
  }

  return {
    ...errand,
    demands: {
      branches: [],
      ...errand.demands,
      unmet: async (finish) => [...doubts(finish), ...((await errand.demands?.unmet?.(finish)) ?? [])],
    },
    async messages(contextWindow) {
      const messages = await errand.messages(contextWindow);
      // A job that goes on from its transcript answers for those calls too.
      for (const part of messages.flatMap((message) => (message.role === "tool" ? message.content : []))) {
        if (part.type === "tool-result")
          count(part.toolName, part.output.type === "error-text" ? "see above" : undefined);
      }
      return messages;
    },
    onEvent(event) {
      if (event.kind === "tool") count(event.name, event.error);
      errand.onEvent(event);
    },
  };
}
