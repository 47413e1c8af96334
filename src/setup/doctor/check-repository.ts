import { branchOf } from "../../core/layout.ts";
import type { RestForge } from "../../github/rest/rest-forge.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { failed, ok, orOk, type Verdict, warning } from "./check.ts";

export const PULL_SETTING =
  '"Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General';

export async function checkActions({ admin }: RestForge): Promise<Verdict> {
  if ((await admin.features()).archived)
    return failed("The repository is archived.", "Unarchive it under Settings > General.");
  return (await admin.actionsEnabled())
    ? ok("Actions are turned on.")
    : failed("Actions are turned off.", "Turn them on under Settings > Actions > General.");
}

export async function checkProtection(forge: RestForge, snapshot: Snapshot, defaultBranch: string): Promise<Verdict[]> {
  const { branch } = snapshot;
  const [state, work] = await Promise.all([forge.protection(branch), forge.protection(branchOf("any-project"))]);
  const faults = [];
  if (state === "protected") {
    const fix =
      branch === defaultBranch
        ? "Run `forgeline init --protected`, and set state.branch in forgeline.yml as it says."
        : `Leave ${branch} out of your branch protection and rulesets.`;
    faults.push(failed(`${branch} is protected, so the state cannot be pushed there.`, fix));
  }
  if (work === "protected")
    faults.push(failed("A ruleset refuses pushes to the work branches.", "Leave forgeline/** out of your rulesets."));
  return orOk(faults, `${branch} takes the state's pushes.`);
}

export async function checkPulls({ admin }: RestForge): Promise<Verdict> {
  if (!(await admin.features()).pulls)
    return failed("Pull requests are turned off.", "Turn them on under Settings > General > Features.");
  return (await admin.workflowToken()).opensPulls
    ? ok("Actions may open pull requests.")
    : failed(
        "Actions may not open pull requests, so you would have to open each from a link.",
        `Turn on ${PULL_SETTING}.`,
      );
}

export async function checkIssues({ admin }: RestForge): Promise<Verdict> {
  return (await admin.features()).issues
    ? ok("Issues are turned on.")
    : failed("Issues are turned off, so no gate can open.", "Turn them on under Settings > General > Features.");
}

export async function checkApprovers(forge: RestForge, approvers: string[]): Promise<Verdict[]> {
  const access = await Promise.all(approvers.map((login) => forge.canWrite(login)));
  const fault = access.includes(true) ? warning : failed;
  return orOk(
    approvers
      .filter((_, index) => !access[index])
      .map((login) =>
        fault(
          `${login} has no write access, and so cannot answer a gate.`,
          'Grant it, or change "approvers" in forgeline.yml.',
        ),
      ),
    "Every approver has write access.",
  );
}
