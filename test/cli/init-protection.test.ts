import { expect, onTestFinished, test } from "vitest";
import { startGitHub } from "../doubles/github/index.ts";
import { cliIn } from "../support/cli.ts";
import { git, newRepository } from "../support/scratch.ts";

test.each([
  [["main"], "forgeline-state"],
  [[], undefined],
])("with a token, init sees that %j is protected and puts the state on %s", async (protectedBranches, branch) => {
  const github = await startGitHub({ protectedBranches });
  onTestFinished(github.close);
  const dir = newRepository();
  git(dir, "remote", "add", "origin", `${github.serverUrl}/${github.repository}.git`);
  const env = { GH_TOKEN: github.tokenOf("alice"), GITHUB_SERVER_URL: github.serverUrl, GITHUB_API_URL: github.apiUrl };
  const { stdout } = await cliIn(dir).run(["init", "--json"], { env });

  expect(JSON.parse(stdout)).toMatchObject({ ok: true, state: { path: "projects" } });
  expect(JSON.parse(stdout).state.branch).toBe(branch);
});
