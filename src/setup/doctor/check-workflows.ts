import type { Administration } from "../../github/rest/administration.ts";
import type { GitHubWorkflows, TickJob } from "../read-workflows.ts";
import { failed, ok, orOk, unknown, type Verdict, warning } from "./check.ts";

const WRITES = ["contents", "issues", "pull-requests"];
const READS = {
  actions: "a run that died is noticed late",
  checks: "your CI's failures are not mended",
  statuses: "your CI's failures are not mended",
};

/** `published` is what GitHub runs: the default branch's workflows. */
export function checkWorkflowFiles(published: GitHubWorkflows, local: GitHubWorkflows, branch: string): Verdict[] {
  if (published.paths.length === 0) {
    const fix =
      local.paths.length > 0 ? `Commit what init wrote, and get it onto ${branch} on GitHub.` : "Run `forgeline init`.";
    return [failed(`origin/${branch} has no Forgeline workflow.`, fix)];
  }
  const restore = "Mend it, or delete it and run `forgeline init`.";
  const faults = published.unreadable.map((path) => failed(`${path} is not a valid workflow.`, restore));
  if (faults.length === 0 && !published.ticks.some(({ takesDispatch }) => takesDispatch))
    faults.push(
      failed(
        "No workflow runs Forgeline on repository_dispatch, so handoffs start nothing.",
        `See .github/workflows/forgeline.yml. ${restore}`,
      ),
    );
  return orOk(faults, `The workflows are on origin/${branch}.`);
}

export async function checkPermissions(job: TickJob, admin: () => Administration): Promise<Verdict[]> {
  const { path, hasOwnToken } = job;
  if (hasOwnToken)
    return [
      unknown(
        `${path} gives the Action a token of your own.`,
        `See that it may write ${WRITES.join(", ")}, and read ${Object.keys(READS).join(", ")}.`,
      ),
    ];
  const permissions =
    job.permissions ?? ((await admin().workflowToken()).writesByDefault ? "write-all" : { contents: "read" });
  const levelOf = (name: string) =>
    typeof permissions === "string" ? permissions.replace("-all", "") : permissions[name];
  const add = (line: string) => `Add \`${line}\` to the job's permissions in ${path}.`;
  return orOk(
    [
      ...WRITES.filter((name) => levelOf(name) !== "write").map((name) =>
        failed(`${path} may not write ${name}.`, add(`${name}: write`)),
      ),
      ...Object.entries(READS)
        .filter(([name]) => !/^(read|write)$/.test(levelOf(name) ?? ""))
        .map(([name, cost]) => warning(`${path} may not read ${name}, so ${cost}.`, add(`${name}: read`))),
    ],
    `${path} has all that it needs.`,
  );
}

/** Whether GitHub runs these files at all. */
export async function checkEnabled(paths: string[], admin: Administration): Promise<Verdict[]> {
  const known = await admin.workflows();
  return paths.map((path) => {
    const state = known.find((workflow) => workflow.path === path)?.state;
    if (state === "active") return ok(`${path} is enabled.`);
    if (!state)
      return unknown(
        `GitHub does not list ${path}.`,
        "Look for it under Actions. A fork has to enable its workflows there.",
      );
    const why = state === "disabled_inactivity" ? ", after 60 days without activity" : "";
    return failed(
      `${path} is disabled${why}.`,
      `Enable it under Actions, or run \`gh workflow enable ${path.split("/").at(-1)}\`.`,
    );
  });
}
