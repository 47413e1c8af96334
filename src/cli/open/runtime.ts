import { EXIT } from "../../core/failure.ts";
import { describeProgress } from "../../engine/describe-progress.ts";
import { hasDueWork, openLocal } from "../../engine/open-local.ts";
import type { Runtime } from "../../engine/runtime.ts";
import type { TickOutcome } from "../../engine/tick.ts";
import { type Invocation, localFlag, type Reply } from "../command.ts";
import { note } from "../print.ts";

interface Role extends Pick<Runtime["runner"], "takes" | "accepts"> {
  signal?: AbortSignal;
  /** Prints what bots say between their tool calls too. */
  streams?: boolean;
}

/** For a command that writes. It works on the branches, never on the files in the user's checkout. */
export async function openRuntime(
  { cwd, env, options }: Invocation,
  { signal, streams, ...role }: Role = { takes: "none" },
) {
  const squad = await openLocal({
    cwd,
    env,
    local: options.local === true,
    readsAtOnce: true,
    signal,
    role,
    onProgress: (progress) => {
      if (progress.kind === "said" && !streams) return;
      if (role.takes !== "none" || progress.kind === "warning")
        note(squad.runtime.filter.mask(describeProgress(progress)));
    },
  });
  const { checkout } = squad;
  const { filter, onGitHub } = squad.around;

  return {
    ...squad,
    /** Says what was committed and where, and sees to it that GitHub takes up what is now due. */
    async conclude(outcome: TickOutcome): Promise<Reply> {
      const { commits, failures, snapshot } = outcome;
      const last = commits.at(-1)?.commit;
      const isDue = hasDueWork(snapshot);
      if (role.takes === "none") await squad.handOff(outcome);
      const where = checkout.shared ? `Pushed to origin/${snapshot.branch}` : `Committed to ${snapshot.branch}`;
      const lines = role.takes === "none" ? commits.flatMap((commit) => commit.lines) : [];
      return {
        text: last ? [...lines, `${where} as ${last.slice(0, 7)}.`].join("\n") : "Nothing changed.",
        data: { commit: last, branch: snapshot.branch, pushed: checkout.shared && last !== undefined },
        suggested: !isDue ? [] : onGitHub ? ["forgeline status --fetch"] : [`forgeline run${localFlag({ options })}`],
        ...(failures.length > 0 && { exit: EXIT.unknown, error: filter.mask(failures.join("\n")) }),
      };
    },
  };
}
