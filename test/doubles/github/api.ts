import { administrationRoutes } from "./administration-routes.ts";
import type { Incoming, Reply } from "./exchange.ts";
import { repositoryRoutes } from "./repository-routes.ts";
import type { Route } from "./route.ts";
import { threadRoutes } from "./thread-routes.ts";
import { BOT, found, hasWriteAccess, REPOSITORY, Rejection, type World } from "./world.ts";

const ROUTES = [...threadRoutes, ...repositoryRoutes, ...administrationRoutes];
const VERSIONS = ["2022-11-28", "2026-03-10"];

/** Answers a REST call. `path` is relative to the API's root. */
export function serveApi(world: World, request: Incoming, path: string): Reply {
  try {
    return answer(world, request, path);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    return { status: error.status, body: { message: error.message, errors: error.errors } };
  }
}

function answer(world: World, { login, method, url, headers, body }: Incoming, path: string): Reply {
  if (!login) throw new Rejection(401, "Bad credentials");
  const version = headers["x-github-api-version"];
  if (version && !VERSIONS.includes(String(version))) throw new Rejection(400, "Unsupported API version");

  const route = found(ROUTES.find((each) => each.method === method && each.pattern.test(path)));
  const groups = Object.entries(route.pattern.exec(path)?.groups ?? {});
  const params = Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
  const isHidden =
    `${params.owner}/${params.repo}`.toLowerCase() !== REPOSITORY || world.settings.access[login] === "none";
  if (params.repo && isHidden) throw new Rejection(404, "Not Found");
  authorize(world, login, route, Number(params.issue_number));

  if (method === "POST" && world.runLag === "not yet") world.runLag = { number: world.lastNumber, id: world.lastId };

  let reply: Reply = { status: method === "POST" ? 201 : 200 };
  const json = route.handle({
    world,
    by: login,
    params,
    query: Object.fromEntries(url.searchParams),
    body: JSON.parse(body.toString() || "{}"),
    page(items) {
      const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
      const number = Number(url.searchParams.get("page") ?? 1);
      const next = new URL(url);
      next.searchParams.set("page", String(number + 1));
      if (number * size < items.length) reply.headers = { link: `<${next}>; rel="next"` };
      return items.slice((number - 1) * size, number * size);
    },
    reply(other) {
      reply = other;
      return undefined;
    },
  });
  return { body: json, ...reply };
}

function authorize(world: World, login: string, { method, permission }: Route, number: number): void {
  if (!permission) return;
  const thread = world.threads.find((each) => each.number === number);
  if (login === BOT) {
    const granted = world.settings.permissions[thread?.pull ? "pull-requests" : permission];
    const isEnough = granted === "write" || (granted === "read" && method === "GET");
    if (!isEnough) throw new Rejection(403, "Resource not accessible by integration");
    return;
  }
  const needsWrite =
    (method === "PATCH" && thread?.author !== login) || (method === "POST" && permission === "contents");
  if (needsWrite && !hasWriteAccess(world, login)) {
    throw new Rejection(403, "Resource not accessible by personal access token");
  }
}
