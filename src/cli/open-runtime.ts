import { homedir } from "node:os";
import { join } from "node:path";
import { EXIT } from "../core/failure.ts";
import { assemble, guardSecrets } from "../engine/assemble.ts";
import { thisProcess } from "../engine/observe.ts";
import type { Progress, Runtime } from "../engine/runtime.ts";
import type { TickOutcome } from "../engine/tick.ts";
import { openCheckout } from "../store/git/open-checkout.ts";
import { WORKING_TREE } from "../store/repository.ts";
import { snapshotReader } from "../store/snapshot.ts";
import type { Invocation, Reply } from "./command.ts";
import { connectGitHub } from "./connect-github.ts";
import { cacheFileOf } from "./open-copy.ts";
import { note } from "./print.ts";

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
  const checkout = await openCheckout(cwd, { local: options.local === true });
  const { forge, onGitHub } = await connectGitHub(checkout, env);
  // A local trial runs on the definitions as they are being edited, unless a bot wrote what is checked out.
  const isTrial = !checkout.shared && !checkout.currentBranch?.startsWith("forgeline/");
  const reader = snapshotReader(checkout, {
    cacheFile: cacheFileOf(checkout),
    definitionsAt: isTrial ? WORKING_TREE : undefined,
  });
  const { filter, read } = guardSecrets(env, undefined, reader);

  const { runtime, around } = assemble({
    repository: checkout,
    read,
    filter,
    env,
    forge,
    onGitHub,
    machine: async () => ({
      cacheHome: join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "forgeline"),
      hide: [checkout.root],
      install: false,
    }),
    definitionsFolder: isTrial ? { dir: checkout.root, toolsDir: "bots/tools" } : undefined,
    signal: signal ?? new AbortController().signal,
    stoppedAs: "interrupted",
    onProgress: (progress) => {
      if (progress.kind === "said" && !streams) return;
      if (role.takes !== "none" || progress.kind === "warning") note(filter.mask(describeProgress(progress)));
    },
    runner: { ...role, holder: thisProcess(), wakes: false },
  });

  return {
    checkout,
    runtime,
    around,
    /** Who is typing: `@login` when GitHub vouches for it. */
    async whoAmI(): Promise<string> {
      const login = await forge?.viewer().catch(() => undefined);
      return login ? `@${login}` : (await checkout.userName()).replace(/[@#`<]/g, "");
    },
    /** Says what was committed and where, and sees to it that GitHub takes up what is now due. */
    async conclude(outcome: TickOutcome): Promise<Reply> {
      const { commits, failures, snapshot } = outcome;
      const last = commits.at(-1)?.commit;
      const isDue =
        [...snapshot.state.jobs.values()].some(({ status }) => status === "queued") && !snapshot.state.control.paused;
      // A push to the default branch starts the workflow by itself.
      if (last && isDue && role.takes === "none" && snapshot.branch !== checkout.defaultBranch) {
        await forge?.dispatch({}).catch((error: Error) => failures.push(error.message));
      }
      const where = checkout.shared ? `Pushed to origin/${snapshot.branch}` : `Committed to ${snapshot.branch}`;
      const lines = role.takes === "none" ? commits.flatMap((commit) => commit.lines) : [];
      return {
        text: last ? [...lines, `${where} as ${last.slice(0, 7)}.`].join("\n") : "Nothing changed.",
        data: { commit: last, branch: snapshot.branch, pushed: checkout.shared && last !== undefined },
        suggested: !isDue
          ? []
          : onGitHub
            ? ["forgeline status --fetch"]
            : [`forgeline run${options.local ? " --local" : ""}`],
        ...(failures.length > 0 && { exit: EXIT.unknown, error: filter.mask(failures.join("\n")) }),
      };
    },
  };
}

function describeProgress(progress: Progress): string {
  switch (progress.kind) {
    case "commit":
      return progress.lines.join("\n");
    case "job":
    case "said":
      return `  ${progress.job}: ${progress.text}`;
    case "warning":
      return `warning: ${progress.text}`;
  }
}
