import { KEY_VARIABLES } from "../../agent/models/choose-model.ts";
import type { Definitions } from "../../core/definitions.ts";
import type { TickJob } from "../read-workflows.ts";
import { failed, ok, orOk, unknown, type Verdict, warning } from "./check.ts";
import { modelsInUse } from "./check-models.ts";
import { neededSecrets } from "./needed-secrets.ts";

/** Where jobs run: this shell, or a job of a GitHub workflow. */
export interface Place {
  /** Only whether a variable is set counts. */
  env: NodeJS.ProcessEnv;
  isOutside: boolean;
  lacks(message: string, variable?: string): Verdict;
}

export function thisShell(env: NodeJS.ProcessEnv): Place {
  const lacks = (message: string, variable = "it") => failed(message, `Export ${variable} where you run Forgeline.`);
  return { env, isOutside: false, lacks };
}

export function onRunner({ path, variables, hasEnvironment, isGitHubHosted }: TickJob, secrets: string[]): Place {
  const isFilled = (sources: string[]) => sources.length === 0 || sources.some((name) => secrets.includes(name));
  return {
    env: Object.fromEntries([...variables].flatMap(([name, sources]) => (isFilled(sources) ? [[name, "set"]] : []))),
    isOutside: isGitHubHosted,
    lacks(message, variable = KEY_VARIABLES[0] ?? "") {
      const [secret] = variables.get(variable) ?? [];
      if (secret && hasEnvironment) return unknown(message, `See that the job's environment has the secret ${secret}.`);
      if (secret)
        return failed(
          message,
          `Add it under Settings > Secrets and variables > Actions, or run \`gh secret set ${secret}\`.`,
        );
      const add = secrets.includes(variable.toUpperCase()) ? "" : ` Then run \`gh secret set ${variable}\`.`;
      const fix = `Add \`${variable}: \${{ secrets.${variable} }}\` to the Forgeline step's env in ${path}.${add}`;
      // A runner of the user's own may well have the variable set.
      return (isGitHubHosted ? failed : unknown)(message, fix);
    },
  };
}

export function checkKeys(definitions: Definitions, place: Place): Verdict[] {
  const { models, lacks } = modelsInUse(definitions, place.env);
  const named = [
    ...Object.values(definitions.settings.providers).flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []),
    ...KEY_VARIABLES,
  ];
  const faults = lacks.map((reason) => {
    const variable = reason.match(/\w+/g)?.find((word) => named.includes(word));
    return variable
      ? place.lacks(reason, variable)
      : failed(reason, "Change the model in forgeline.yml or in the bot's file.");
  });
  for (const { spec, baseUrl } of place.isOutside ? models : []) {
    if (!baseUrl || !/^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(baseUrl).hostname)) continue;
    faults.push(
      warning(
        `${spec} is at a loopback address, which on GitHub's runners is not your machine.`,
        "Use a runner of your own, start the server in the workflow, or give an address that GitHub can reach.",
      ),
    );
  }
  const keys = [...new Set(models.flatMap(({ keyVariable }) => keyVariable ?? []))];
  const have = keys.length > 0 ? `Jobs get ${keys.join(" and ")}.` : "No bot needs a key.";
  return lacks.length > 0 ? faults : [ok(have), ...faults];
}

export function checkSecrets(definitions: Definitions, place: Place): Verdict[] {
  const needs = neededSecrets(definitions);
  if (needs.length === 0) return [];
  const missing = needs.filter(({ variable }) => !place.env[variable]?.trim());
  return orOk(
    missing.map(({ variable, by }) => place.lacks(`${variable} is not set, and ${by} needs it.`, variable)),
    `Jobs get ${[...new Set(needs.map(({ variable }) => variable))].join(", ")}.`,
  );
}
