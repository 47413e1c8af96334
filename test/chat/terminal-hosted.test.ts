import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { call, cliIn } from "../support/cli.ts";
import { KEY, test } from "../support/hosted.ts";
import { scratch } from "../support/scratch.ts";

function squad({ tools, body }) {
  const { role, content } = body.messages.at(-1);
  if (tools.includes("askMainAgent")) return { text: "Nothing is open." };
  if (role === "tool") return { text: "Started." };
  if (content.includes("Nothing is open.")) return { text: "It found nothing." };
  if (content === "Thanks") return { text: "Gladly." };
  return call("spawnAgent", { botHandle: "project-thinker", message: "Look around", mode: "async" });
}

test("in a clone of a GitHub repository a runner does the job, and the next chat hears of it", async ({ host }) => {
  // Neither a turn nor a spawn has a node.
  const repo = await host({ stateBranch: true, bots: { undefined: squad } });
  const { github } = repo;
  const dir = scratch();
  await promisify(execFile)("git", ["clone", "-q", github.cloneUrlFor("alice"), dir]);
  const clone = cliIn(dir, {
    LOCAL_KEY: KEY,
    GH_TOKEN: github.tokenOf("alice"),
    GITHUB_SERVER_URL: github.serverUrl,
    GITHUB_API_URL: github.apiUrl,
  });

  const first = await clone.ok("chat", "Between us");
  expect(first).toMatchObject({ replies: [{ text: "Started." }], awaited: [expect.any(String)] });
  expect([repo.model.requests.length, github.dispatches.length]).toEqual([2, 1]);
  await repo.settle();
  const second = await clone.ok("chat", "Thanks");
  expect(second.replies.map(({ text }) => text).sort()).toEqual(["Gladly.", "It found nothing."]);
  expect(second.awaited).toEqual([]);
});
