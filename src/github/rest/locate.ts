export interface GitHubLocation {
  apiUrl: string;
  serverUrl: string;
  /** `owner/name` */
  repository: string;
}

export function repositoryUrl({ serverUrl, repository }: GitHubLocation): string {
  return `${serverUrl.replace(/\/+$/, "")}/${repository}`;
}

type Env = Record<string, string | undefined>;

/** Where an origin lives on GitHub. A host that the user has not named is never GitHub: it would get their token. */
export function locateGitHub(originUrl: string | undefined, env: Env): GitHubLocation | undefined {
  const origin = parseUrl(originUrl?.trim().replace(/^([^/:]+):(?!\/\/)\/?/, "ssh://$1/"));
  const repository = origin?.pathname.match(/^\/([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/)?.[1];
  if (!origin || !repository) return undefined;

  const server = knownServers(env).find((url) => serves(url, origin));
  if (!server) return undefined;
  const named = server.origin === parseUrl(env.GITHUB_SERVER_URL)?.origin && env.GITHUB_API_URL;
  return { apiUrl: named ? named.replace(/\/+$/, "") : usualApiUrl(server), serverUrl: server.origin, repository };
}

function knownServers(env: Env): URL[] {
  return [env.GITHUB_SERVER_URL, env.GH_HOST && `https://${env.GH_HOST}`, "https://github.com"].flatMap(
    (url) => parseUrl(url) ?? [],
  );
}

function serves(server: URL, origin: URL): boolean {
  if (origin.protocol === "https:" || origin.protocol === "http:") return origin.host === server.host;
  // SSH has a port of its own, and github.com a second name for networks that block port 22.
  const hostname = origin.hostname.toLowerCase().replace(/^ssh\.github\.com$/, "github.com");
  return origin.protocol === "ssh:" && hostname === server.hostname;
}

function usualApiUrl(server: URL): string {
  const isCloud = server.host === "github.com" || server.host.endsWith(".ghe.com");
  return isCloud ? `https://api.${server.host}` : `${server.origin}/api/v3`;
}

function parseUrl(text: string | undefined): URL | undefined {
  return text && URL.canParse(text) ? new URL(text) : undefined;
}
