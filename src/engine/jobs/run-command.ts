import type { JobEnding } from "../../core/facts.ts";
import { Failure, messageOf } from "../../core/failure.ts";
import { commandOf } from "../../core/projects/reach-run.ts";
import { withWorkbench } from "../agents/workbench.ts";
import { watchClaim } from "./watch-claim.ts";
import { OVERDUE } from "./within-claim.ts";
import type { Work } from "./work-job.ts";

/** What `timeout` exits with. */
const TIMED_OUT = 124;
const LOOK_EVERY_MS = 15_000;

/** A `run` node's job. Its command runs in the sandbox, on the work branch, or with secrets, on the default branch. */
export async function runCommand({ around, job, snapshot }: Work): Promise<JobEnding> {
  const { definitions, state } = snapshot;
  const project = state.projects.get(job.project ?? "");
  const node = project && definitions.workflows.get(project.workflow)?.nodes.get(project.phase);
  const command = node?.kind === "run" ? commandOf(node, definitions.settings) : undefined;
  if (!project || node?.kind !== "run" || !command)
    throw new Failure(`The workflow no longer has a command for ${job.node}.`);
  const { timeoutMs } = definitions.settings.limits;
  const { check, branch } = project.progress;
  const isCheck = node.command.kind === "setting";
  const { signal, look } = watchClaim(around, job);
  const place = { label: job.id, branch: command.secrets.length > 0 ? undefined : branch, writes: false, signal };

  const looking = setInterval(look, LOOK_EVERY_MS);
  return withWorkbench(around, snapshot, place, async ({ worktree, shell }): Promise<JobEnding> => {
    const fingerprint = isCheck ? await worktree.fingerprint() : undefined;
    const exited = { kind: "exited", command: command.run, fingerprint } as const;
    if (isCheck && check?.exit_code === 0 && check.command === command.run && check.fingerprint === fingerprint) {
      return { ...exited, code: 0, output: "It had already passed on these files, so it was not run again." };
    }
    around.onProgress({ kind: "job", job: job.id, text: command.run });
    try {
      let started = Infinity;
      const onStart = () => {
        started = Date.now();
      };
      const { ending, output } = await shell.run(command, { timeoutMs, remember: isCheck, onStart });
      if (ending.kind === "exited") return { ...exited, code: ending.code, output };
      const ranMs = ending.kind === "timed-out" ? timeoutMs : Date.now() - started;
      // A command that was left little of the job's time is not to blame, so the job is tried again.
      if (ending.kind === "aborted" && (signal.reason !== OVERDUE || ranMs < timeoutMs / 2))
        return { kind: "failed", fault: around.stoppedAs, error: `Its run was ${around.stoppedAs}.` };
      const stopped = `Stopped after ${Math.round(ranMs / 1000)}s (limits.timeout).`;
      return { ...exited, code: TIMED_OUT, output: `${output}\n${stopped}` };
    } catch (error) {
      // There is no sandbox, or a secret is missing. Trying again would change nothing.
      if (error instanceof Failure) return { kind: "failed", fault: "stuck", error: messageOf(error) };
      throw error;
    }
  }).finally(() => clearInterval(looking));
}
