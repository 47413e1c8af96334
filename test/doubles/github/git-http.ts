import { spawn } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterPush } from "./after-push.ts";
import { GIT_ENV } from "./bare-repository.ts";
import type { Incoming, Reply } from "./exchange.ts";
import { BOT, hasWriteAccess, REPOSITORY, type World } from "./world.ts";

const CONFIG = `[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
[receive]
autogc = false
hideRefs = refs/pull
`;

// A workflow file may change only to what some branch has, so a new branch that lags the default one is refused too.
const UPDATE_HOOK = `#!/bin/sh
ref=$1 old=$2 new=$3
refuse() { echo "ng $ref $1" >>"$REPORT"; exit 1; }
case " $PROTECTED " in *" $ref "*)
  echo "error: GH006: Protected branch update failed for $ref." >&2
  refuse "protected branch hook declined"
esac
case " $RULED " in *" $ref "*)
  echo "error: GH013: Repository rule violations found for $ref." >&2
  refuse "push declined due to repository rule violations"
esac
case $new in *[!0]*) ;; *) exit 0 ;; esac
case " $UNFORCED :$old" in *" $ref "*:*[!0]*)
  git merge-base --is-ancestor $old $new || {
    echo "error: GH013: Repository rule violations found for $ref." >&2
    echo "- Cannot force-push to this branch" >&2
    refuse "push declined due to repository rule violations"
  }
esac
[ -n "$IS_APP" ] || exit 0
case $old in *[!0]*) range="$old $new" ;; *) range="--diff-filter=d HEAD $new" ;; esac
for path in $(git diff-tree -r --name-only $range -- .github/workflows); do
  for tip in $(git for-each-ref --format='%(objectname)' $WORKFLOW_SOURCES); do
    git diff-tree -r --quiet $tip $new -- "$path" && continue 2
  done
  refuse "refusing to allow a GitHub App to create or update workflow \\\`$path\\\` without \\\`workflows\\\` permission"
done
`;

const POST_RECEIVE_HOOK = `#!/bin/sh
while read -r update; do echo "ok $update" >>"$REPORT"; done
`;

export function prepareForHttp(gitDir: string): void {
  appendFileSync(join(gitDir, "config"), CONFIG);
  mkdirSync(join(gitDir, "hooks"));
  writeFileSync(join(gitDir, "hooks/update"), UPDATE_HOOK, { mode: 0o755 });
  writeFileSync(join(gitDir, "hooks/post-receive"), POST_RECEIVE_HOOK, { mode: 0o755 });
}

/** Git's smart HTTP protocol, for a private repository. */
export async function serveGit(world: World, request: Incoming, service: string): Promise<Reply> {
  const { login, url, headers } = request;
  const { settings } = world;
  if (!login) return { status: 401, headers: { "www-authenticate": 'Basic realm="GitHub"' }, body: "Invalid token." };
  if (settings.access[login] === "none") return { status: 404, body: "Repository not found." };
  const mayPush = login === BOT ? settings.permissions.contents === "write" : hasWriteAccess(world, login);
  if (url.href.endsWith("git-receive-pack") && !mayPush) {
    return { status: 403, body: `Permission to ${REPOSITORY}.git denied to ${login}.` };
  }

  const refs = (branches: string[]) => branches.map((branch) => `refs/heads/${branch}`).join(" ");
  const ruled = Object.entries(settings.rules).filter(([, rules]) =>
    rules.some((rule) => rule === "update" || rule === "pull_request"),
  );
  const reportFile = join(world.git.root, `report-${crypto.randomUUID()}`);
  const reply = await runBackend(request.body, {
    GIT_PROJECT_ROOT: world.git.root,
    GIT_HTTP_EXPORT_ALL: "1",
    PATH_INFO: `/shop.git/${service}`,
    REQUEST_METHOD: request.method,
    QUERY_STRING: url.search.slice(1),
    REMOTE_USER: login,
    CONTENT_TYPE: headers["content-type"],
    HTTP_CONTENT_ENCODING: headers["content-encoding"],
    GIT_PROTOCOL: headers["git-protocol"]?.toString(),
    PROTECTED: settings.access[login] === "admin" ? "" : refs(settings.protectedBranches),
    RULED: refs(ruled.map(([branch]) => branch)),
    UNFORCED: refs(
      Object.keys(settings.rules).filter((branch) => settings.rules[branch]?.includes("non_fast_forward")),
    ),
    WORKFLOW_SOURCES: settings.workflowsFrom === "any branch" ? "refs/heads" : refs([world.defaultBranch]),
    IS_APP: login === BOT ? "1" : "",
    REPORT: reportFile,
  });
  if (!existsSync(reportFile)) return reply;

  const report = readFileSync(reportFile, "utf8");
  rmSync(reportFile);
  const updates = [...report.matchAll(/^ok (\w+) (\w+) refs\/heads\/(.+)$/gm)].map(
    ([, before = "", after = "", branch = ""]) => ({ branch, before, after }),
  );
  if (updates.length > 0) afterPush(world, login, updates);
  return /^ng /m.test(report) ? { ...reply, body: withReasons(reply.body, report) } : reply;
}

async function runBackend(input: Buffer, env: NodeJS.ProcessEnv): Promise<Reply & { body: Buffer }> {
  const backend = spawn("git", ["http-backend"], { env: { ...GIT_ENV, ...env }, stdio: ["pipe", "pipe", "ignore"] });
  // The backend may answer without reading all of its input.
  backend.stdin.on("error", () => {}).end(input);
  const output = await buffer(backend.stdout);
  const split = output.indexOf("\r\n\r\n");
  const fields = [...output.toString("latin1", 0, split).matchAll(/^([\w-]+): (.*)$/gm)];
  const { status = "200", ...headers } = Object.fromEntries(
    fields.map(([, name = "", value = ""]) => [name.toLowerCase(), value]),
  );
  return { status: Number.parseInt(status, 10), headers, body: output.subarray(split + 4) };
}

/** Plain git can only say "hook declined". This puts GitHub's words into the status report, on side band 1. */
function withReasons(body: Buffer, report: string): Buffer {
  const bands = unpack(body.toString("latin1"));
  const isStatus = (packet: string) => packet.startsWith("\x01");
  const statuses = unpack(bands.flatMap((packet) => (isStatus(packet) ? packet.slice(1) : [])).join(""));
  const reworded = statuses.map((line) => {
    const refused = line.match(/^(ng \S+ )hook declined/)?.[1];
    return (refused && report.split("\n").find((own) => own.startsWith(refused))) || line;
  });
  const messages = bands.filter((packet) => !isStatus(packet)).map((packet) => packet.slice(1));
  const said = messages.join("").replace(/error: hook declined to update .*\n/g, "");
  return Buffer.from(pack([`\x02${said}`, `\x01${pack(reworded)}`]), "latin1");
}

function unpack(stream: string): string[] {
  const packets = [];
  for (let at = 0; at < stream.length;) {
    const length = Number.parseInt(stream.slice(at, at + 4), 16);
    if (length > 4) packets.push(stream.slice(at + 4, at + length));
    at += Math.max(length, 4);
  }
  return packets;
}

function pack(packets: string[]): string {
  return `${packets.map((packet) => (packet.length + 4).toString(16).padStart(4, "0") + packet).join("")}0000`;
}
