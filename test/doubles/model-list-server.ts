import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** The free, read-only side of a provider's API, in its own dialect. It takes `key`, and no other. */
export async function startModelList({ dialect = "openai", key, models = [], aliases = [], remaining = null, answer }) {
  const requests = [];
  function respond({ url, headers }) {
    const path = decodeURIComponent(url.split("?")[0]);
    const given = {
      anthropic: headers["anthropic-version"] && headers["x-api-key"],
      google: headers["x-goog-api-key"],
    };
    const login = dialect in given ? given[dialect] : headers.authorization?.replace("Bearer ", "");
    const isPublic = dialect === "openrouter" && path !== "/v1/key";
    if (login !== key && !isPublic) {
      if (dialect === "google") return [400, { error: { details: [{ reason: "API_KEY_INVALID" }] } }];
      return [401, { error: { message: `Incorrect API key provided: ${login}` } }];
    }
    if (path === "/v1/key") return [200, { data: { limit_remaining: remaining } }];
    if (path !== "/v1/models") return [aliases.includes(path.replace("/v1/models/", "")) ? 200 : 404, {}];
    if (dialect === "google") return [200, { models: models.map((id) => ({ name: `models/${id}` })) }];
    return [200, { data: models.map((id) => ({ id })) }];
  }
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const [status, body, headers] = answer ?? respond(request);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
