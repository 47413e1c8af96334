import type { Fact } from "../core/facts.ts";
import { describeDryRun } from "../engine/dry-run/describe-dry-run.ts";
import { dryRun } from "../engine/dry-run/dry-run.ts";
import { fenced } from "../github/text/inert.ts";
import { log, writeSummary } from "./log.ts";
import type { ActionRun } from "./open-run.ts";
import { setOutputs, throwIfAmiss } from "./report.ts";

/** The Action's dry run reads GitHub for real, and writes nothing. */
export async function rehearse({ runtime }: ActionRun, facts: Fact[]): Promise<void> {
  const { steps, snapshot, failures } = await dryRun({ ...runtime, facts, observe: runtime.world.observe });
  const text = await runtime.filter.redact(describeDryRun(steps, { diffs: true }));
  log(`A dry run, which changes nothing.\n${text}`);
  setOutputs({});
  await writeSummary(`### Forgeline: a dry run\n\nNothing was changed. A real run would do this:\n\n${fenced(text)}`);
  throwIfAmiss(snapshot.problems, failures);
}
