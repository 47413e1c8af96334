import { counted } from "../../core/counted.ts";
import { EXIT, messageOf } from "../../core/failure.ts";
import { SETTINGS_FILE } from "../../core/layout.ts";
import { isError, type Problem } from "../../core/problem.ts";
import { connectGitHub } from "../../engine/connect-github.ts";
import { createSecretFilter } from "../../secrets/create-filter.ts";
import { type Check, failed, ok, unknown, type Verdict, warning } from "../../setup/doctor/check.ts";
import { doctor as examineAll } from "../../setup/doctor/doctor.ts";
import { type Checkout, openCheckout } from "../../store/git/open-checkout.ts";
import type { Reply, Run } from "../command.ts";
import { findProblems } from "../find-problems.ts";
import { columns } from "../print.ts";

export const doctor: Run = async (invocation) => {
  const { env, options } = invocation;
  const checkout = await openCheckout(invocation.cwd, { local: options.local === true });
  const stale: Check[] = await checkout.fetch([checkout.defaultBranch]).then(
    () => [],
    (error) => [{ id: "files", ...unknown(messageOf(error), "Mend that, then run doctor again.") }],
  );
  const tryEdits = await mayTryEdits(checkout);
  const { findings, copy } = await findProblems(invocation, { tryEdits });
  const files = filesVerdict(findings, tryEdits ? "the working tree" : checkout.defaultBranch);
  const others: Check[] = copy
    ? await examineAll({ checkout, snapshot: copy.snapshot, env, ...(await connectGitHub(checkout, env)) })
    : [
        {
          id: "model",
          ...unknown("This and all else depends on the settings.", `Fix ${SETTINGS_FILE}, then run doctor again.`),
        },
      ];

  const { mask } = createSecretFilter(env);
  const checks = [{ id: "files" as const, ...files }, ...stale, ...others];
  return report(
    checks.map((check) => ({ ...check, message: mask(check.message).replace(/\s*\n\s*/g, " ") })),
    findings,
  );
};

/** The settings say where keys are sent, so those of a branch that may be someone else's are not followed. */
async function mayTryEdits(checkout: Checkout): Promise<boolean> {
  const { currentBranch, defaultBranch } = checkout;
  if (currentBranch === defaultBranch) return true;
  const tip = await checkout.tip(defaultBranch);
  return !tip || !(await checkout.list(tip, [SETTINGS_FILE])).has(SETTINGS_FILE);
}

function filesVerdict(findings: Problem[], where: string): Verdict {
  const errors = findings.filter(isError).length;
  const fix = "Each is listed with its file and line.";
  if (errors > 0) return failed(`The files in ${where} have ${counted(errors, "error")}.`, fix);
  if (findings.length > 0) return warning(`The files in ${where} have ${counted(findings.length, "warning")}.`, fix);
  return ok(`The settings, bots and workflows in ${where} are valid.`);
}

function report(checks: Check[], findings: Problem[]): Reply {
  const rows = checks.flatMap((check) => [
    [check.status === "failed" ? "FAILED" : check.status, check.id, check.message],
    ...("fix" in check ? [["", "", `Fix: ${check.fix}`]] : []),
  ]);
  const reply = { text: columns(rows), data: { checks }, findings };
  const count = (status: Check["status"]) => checks.filter((check) => check.status === status).length;
  const unsure = count("unknown") > 0 ? [`${counted(count("unknown"), "check")} could not be made.`] : [];
  if (count("failed") > 0)
    return {
      ...reply,
      exit: EXIT.failed,
      error: [`${counted(count("failed"), "check")} failed.`, ...unsure].join(" "),
    };
  if (unsure[0]) return { ...reply, exit: EXIT.unknown, error: `Nothing failed, but ${unsure[0]}` };
  return { ...reply, suggested: ['forgeline project new "your goal"'] };
}
