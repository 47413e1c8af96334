import { EXIT, Failure } from "../../core/failure.ts";
import type { Project } from "../../core/records.ts";
import { suggest } from "../../core/suggest.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { findWorkflow, isWorkflowFile, type Place } from "./find-workflow.ts";
import { liveRuns, runsOf } from "./list-runs.ts";

/** As `runNamed`, where the name may also be a workflow file's. */
export async function runCalled(
  snapshot: Snapshot,
  { name, place }: { name?: string; place: Place },
): Promise<Project> {
  if (name === undefined || runsOf(snapshot, name).length > 0) return runNamed(snapshot, name);
  const finding = findWorkflow(snapshot, place, name);
  const found = await (isWorkflowFile(name) ? finding : finding.catch(() => undefined));
  return runNamed(snapshot, found?.name ?? name);
}

/** The live run, or with none, the one that ended last. */
export function runNamed(snapshot: Snapshot, name: string | undefined): Project {
  const live = liveRuns(snapshot, name);
  if (live.length > 1) {
    const lines = live.map(({ id, workflow, phase }) => `  ${workflow} (${id}, at ${phase})`);
    throw new Failure(`Several runs are live. Pick one with --workflow:\n${lines.join("\n")}`, {
      suggested: ["forgeline flow active"],
    });
  }
  const run = live[0] ?? runsOf(snapshot, name)[0];
  if (run) return run;

  const { state, problems, root } = snapshot;
  const findings = problems.filter(({ file }) => [...state.broken].some((id) => file.startsWith(`${root}/${id}/`)));
  const known = [...new Set(runsOf(snapshot).map(({ workflow }) => workflow))];
  const hint = name !== undefined && known.length > 0 ? `${suggest(name, known)} ` : "";
  const what = `There is no ${findings.length > 0 ? "usable " : ""}run${name === undefined ? "" : ` of "${name}"`}.`;
  throw new Failure(`${what} ${hint}Start one with \`forgeline flow start <workflow or file>\`.`, {
    findings,
    suggested: ["forgeline flow list"],
  });
}

export function movedOn(message: string): Failure {
  return new Failure(`${message} Nothing was recorded.`, { exit: EXIT.conflict, suggested: ["forgeline flow active"] });
}
