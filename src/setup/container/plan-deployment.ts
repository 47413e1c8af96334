import { MINUTE } from "../../core/deadlines.ts";
import type { Definitions } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { locateGitHub, repositoryUrl } from "../../github/rest/locate.ts";
import { passedKeys } from "../model-keys.ts";
import type { Deployment } from "./manifests.ts";

/** Those that divide an hour, which cron needs for even steps. */
const INTERVALS = [1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60];
/** A pod that hangs would keep every later tick from starting. One that is cut off at work frees its jobs. */
const RUN_MS = 6 * 60 * MINUTE;
const LONGEST_NAME = 52;

interface Wishes {
  /** As it was asked for, or else origin's. */
  repository?: string;
  image?: string;
  everyMs: number;
}

export function planDeployment({ settings, bots }: Definitions, wishes: Wishes, env: NodeJS.ProcessEnv): Deployment {
  const { repository, image, everyMs } = wishes;
  const minutes = everyMs / MINUTE;
  if (!INTERVALS.includes(minutes))
    throw new Failure(`--every must be one of ${INTERVALS.map((minutes) => `${minutes}m`).join(", ")}.`);
  if (image !== undefined && !/^[a-z\d][\w.:/@-]*$/.test(image))
    throw new Failure(
      `${JSON.stringify(image)} is not an image's name, such as registry.example.com/team/forgeline:1.`,
    );

  const github = locateGitHub(repository, env);
  const url = github ? new URL(`${repositoryUrl(github)}.git`) : webAddress(repository);
  const words = `forgeline ${url.pathname.replace(/\.git$/, "")}`.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const timeouts = [settings.limits, ...[...bots.values()].map(({ limits }) => limits)].map(
    ({ timeoutMs = 0 }) => timeoutMs,
  );
  const isEnterprise = github && github.serverUrl !== "https://github.com";
  return {
    name: words.join("-").slice(0, LONGEST_NAME).replace(/-$/, ""),
    image,
    minutes,
    deadlineSeconds: Math.ceil((RUN_MS + Math.max(...timeouts)) / 1000),
    env: {
      FORGELINE_REPOSITORY: url.href,
      ...(isEnterprise && { GITHUB_SERVER_URL: github.serverUrl, GITHUB_API_URL: github.apiUrl }),
    },
    secrets: [...new Set([github ? "GITHUB_TOKEN" : "GIT_TOKEN", ...passedKeys(settings)])],
  };
}

/** Without the login that an origin may hold, since the manifest is meant to be committed. */
function webAddress(repository = ""): URL {
  if (!/^https?:\/\//.test(repository) || !URL.canParse(repository)) {
    throw new Failure(
      `A pod clones the repository over HTTPS, and ${repository ? "this address is of another kind" : "there is no origin"}. Give its https address with --repository.`,
    );
  }
  const { origin, pathname } = new URL(repository);
  return new URL(origin + pathname.replace(/\/+$/, ""));
}
