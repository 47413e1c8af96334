import { Failure } from "../../core/failure.ts";
import type { RestForge } from "../../github/rest/rest-forge.ts";
import type { Checkout } from "../../store/git/open-checkout.ts";
import { WORKING_TREE } from "../../store/repository.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { readWorkflows } from "../read-workflows.ts";
import { type Check, examine, skipped, unknown, type Verdict } from "./check.ts";
import { checkModel, modelsInUse } from "./check-models.ts";
import {
  checkActions,
  checkApprovers,
  checkIssues,
  checkProtection,
  checkPulls,
  PULL_SETTING,
} from "./check-repository.ts";
import { checkSandbox } from "./check-sandbox.ts";
import { checkSweep } from "./check-schedules.ts";
import { checkKeys, checkSecrets, onRunner, type Place, thisShell } from "./check-secrets.ts";
import { checkEnabled, checkPermissions, checkWorkflowFiles } from "./check-workflows.ts";
import { neededSecrets } from "./needed-secrets.ts";

export interface Patient {
  checkout: Checkout;
  snapshot: Snapshot;
  env: NodeJS.ProcessEnv;
  onGitHub: boolean;
  /** Left out when there is no token. */
  forge?: RestForge;
}

/** All but the files. It only reads, and calls no model. */
export async function doctor(patient: Patient): Promise<Check[]> {
  const { snapshot, env, onGitHub } = patient;
  const { definitions } = snapshot;
  const { models, lacks } = modelsInUse(definitions, env);
  const untried = lacks.map((reason) =>
    onGitHub
      ? unknown("A model could not be tried, as GitHub does not give its secrets back.", `In this shell: ${reason}`)
      : skipped("There is no key to try."),
  );
  const checks = await Promise.all([
    examine("model", async () => [...(await Promise.all(models.map((model) => checkModel(model, env)))), ...untried]),
    examine("sandbox", () => checkSandbox(definitions, env, onGitHub)),
    ...(onGitHub ? await hostedChecks(patient) : localChecks(patient)),
  ]);
  // Two workflows usually have the same to say.
  return [...new Map(checks.flat().map((check) => [JSON.stringify(check), check])).values()];
}

function localChecks({ snapshot: { definitions }, env, checkout }: Patient): Promise<Check[]>[] {
  const why = checkout.shared ? "origin is not on GitHub. For Enterprise Server, set GH_HOST." : "There is no origin.";
  return [
    examine("key", () => checkKeys(definitions, thisShell(env))),
    examine("secrets", () => checkSecrets(definitions, thisShell(env))),
    examine("github", () => skipped(why)),
  ];
}

async function hostedChecks({ checkout, snapshot, forge: given }: Patient): Promise<Promise<Check[]>[]> {
  const { defaultBranch } = checkout;
  const { definitions } = snapshot;
  const { approvers } = definitions.settings;
  const [published, local] = await Promise.all([
    readWorkflows(checkout, await checkout.tip(defaultBranch)),
    readWorkflows(checkout, WORKING_TREE),
  ]);
  // Before the first push, the files that are about to be pushed are all there is to judge.
  const { ticks } = published.paths.length > 0 ? published : local;
  const forge = () => {
    if (!given) throw new Failure("There is no token to ask GitHub with.");
    return given;
  };
  const or = (byHand: string) => `Run doctor with an admin's token in GH_TOKEN, or ${byHand}.`;
  let secrets: Promise<string[]> | undefined;
  const onRunners = async (look: (place: Place) => Verdict[]) => {
    secrets ??= forge().admin.secretNames();
    const names = await secrets;
    return ticks.flatMap((job) => look(onRunner(job, names)));
  };
  const seeSecrets = or("look under Settings > Secrets and variables > Actions");
  const scheduled = published.ticks.filter(({ crons }) => crons.length > 0).map(({ path }) => path);
  const enabled = (paths: string[]) => (paths.length > 0 ? checkEnabled(paths, forge().admin) : []);
  const seeEnabled = or("see under Actions that the workflow is not disabled");

  return [
    examine("key", () => onRunners((place) => checkKeys(definitions, place)), seeSecrets),
    examine(
      "secrets",
      () => (neededSecrets(definitions).length > 0 ? onRunners((place) => checkSecrets(definitions, place)) : []),
      seeSecrets,
    ),
    examine("github", () => checkActions(forge()), or("see that Actions are on under Settings > Actions > General")),
    examine("workflows", () => checkWorkflowFiles(published, local, defaultBranch)),
    examine("workflows", () => enabled(published.paths.filter((path) => !scheduled.includes(path))), seeEnabled),
    ...ticks.map((job) =>
      examine(
        "permissions",
        () => checkPermissions(job, () => forge().admin),
        or(`give ${job.path} its own permissions`),
      ),
    ),
    examine(
      "protection",
      () => checkProtection(forge(), snapshot, defaultBranch),
      or(`see that no protection or ruleset covers ${snapshot.branch}`),
    ),
    examine("pull-requests", () => checkPulls(forge()), or(`turn on ${PULL_SETTING}`)),
    examine("issues", () => checkIssues(forge()), or("see that Issues are on under Settings > General")),
    examine(
      "approvers",
      () => (approvers.length > 0 ? checkApprovers(forge(), approvers) : []),
      or("see that each has write access"),
    ),
    examine("schedule", () => enabled(scheduled), seeEnabled),
    examine("schedule", () => (ticks.length > 0 ? checkSweep(snapshot, ticks) : [])),
  ];
}
