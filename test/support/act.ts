import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { GIT_ENV, scratch, writeFiles } from "./scratch.ts";
import { findTool } from "./tools.ts";

/** Stands in for actions/checkout: a real sparse fetch of `ref`, from the repository under test. */
function checkoutStandIn(repoDir) {
  const dir = scratch();
  writeFiles(dir, {
    "action.yml": "name: checkout\ndescription: A stand-in\nruns: { using: node24, main: main.cjs }\n",
    "main.cjs": `
      const git = (...args) => require("node:child_process").execFileSync("git", args, { cwd: process.env.GITHUB_WORKSPACE });
      git("init", "-q");
      git("sparse-checkout", "set", process.env["INPUT_SPARSE-CHECKOUT"]);
      git("fetch", "-q", ${JSON.stringify(repoDir)}, process.env.INPUT_REF);
      git("checkout", "-q", "FETCH_HEAD");`,
  });
  return dir;
}

/**
 * Runs one workflow file under act, on this machine and with no network. Call `needTool(context, "act")` first.
 * `actions` maps each `owner/repository@ref` that the workflow uses to a folder. A job that `if` skips is not in `ran`.
 */
export async function runAct({ repoDir, event, payload = {}, workflow, env = {}, secrets = {}, actions = {} }) {
  const home = scratch();
  writeFiles(home, { "event.json": JSON.stringify(payload) });
  const { jobs } = parse(readFileSync(join(repoDir, workflow), "utf8"));
  const used = Object.values(jobs).flatMap((job) => job.steps.flatMap((step) => step.uses ?? []));
  const folders = used
    .filter((uses) => !uses.startsWith("./"))
    .map((uses) => {
      const folder = actions[uses] ?? (uses.startsWith("actions/checkout@") && checkoutStandIn(repoDir));
      if (!folder) throw new Error(`act would download ${uses}. Give its folder in \`actions\`.`);
      return [uses, folder];
    });
  // Port 9 on loopback is closed: an Action that was given no double cannot reach GitHub instead.
  const github = {
    GITHUB_SERVER_URL: "http://127.0.0.1:9",
    GITHUB_API_URL: "http://127.0.0.1:9",
    GITHUB_GRAPHQL_URL: "http://127.0.0.1:9",
    GITHUB_REPOSITORY: "acme/shop",
    ...env,
  };
  const pairs = (flag, entries) => entries.flatMap(([name, value]) => [flag, `${name}=${value}`]);
  const args = [
    ...[event, "--json", "-W", workflow, "-e", join(home, "event.json"), "-P", "ubuntu-latest=-self-hosted"],
    ...["--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-", "--no-skip-checkout"],
    ...pairs(
      "--local-repository",
      folders.map(([uses, folder]) => [`${github.GITHUB_SERVER_URL}/${uses}`, folder]),
    ),
    ...pairs("--env", Object.entries(github)),
    ...pairs("-s", Object.entries({ GITHUB_TOKEN: "dummy-token", ...secrets })),
  ];
  const options = {
    cwd: repoDir,
    env: { PATH: process.env.PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: "1", ...GIT_ENV },
    timeout: 100_000,
    maxBuffer: 2 ** 26,
  };
  const { error, text } = await new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ error, text: stdout + stderr });
    execFile(findTool("act"), args, options, done).stdin.end();
  });
  const lines = text.split("\n").map((line) => (line.startsWith("{") ? JSON.parse(line) : { msg: line }));
  return {
    ok: !error,
    ran: lines.filter((line) => line.jobResult && line.jobResult !== "skipped").map((line) => line.jobID),
    output: lines.map((line) => line.msg.trimEnd()).join("\n"),
  };
}
