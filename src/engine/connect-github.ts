import { locateGitHub } from "../github/rest/locate.ts";
import type { RestForge } from "../github/rest/rest-forge.ts";
import type { Checkout } from "../store/git/open-checkout.ts";

/** GitHub's API, when origin is on GitHub and the environment has a token. */
export async function connectGitHub(checkout: Checkout, env: NodeJS.ProcessEnv) {
  const location = checkout.shared ? locateGitHub(checkout.originUrl, env) : undefined;
  const token = env.GH_TOKEN || env.GITHUB_TOKEN;
  let forge: RestForge | undefined;
  if (location && token) forge = (await import("../github/rest/rest-forge.ts")).restForge({ ...location, token });
  return { onGitHub: location !== undefined, forge };
}
