import { expect } from "vitest";
import { startSlack } from "../doubles/chat-services.ts";
import { KEY, test } from "../support/hosted.ts";
import { outbox, TOKENS } from "./world.ts";

test("results share one issue for each title, or go to the issue that they name", async ({ host }) => {
  const repo = await host();
  const number = repo.alice.openIssue({ title: "Ours" });
  const github = (keys) => ({ channel: "github", ...keys });
  const messages = [{ text: "One, @bob" }, { text: "Two" }, { to: `${number}`, text: "Three" }, { to: "99" }];
  repo.alice.push("main", outbox(...messages.map(github)));
  await repo.settle();
  const results = () => repo.github.threads().filter(({ title }) => title === "Report");
  expect(results()).toHaveLength(1);
  expect(repo.replies(results()[0].number).map((text) => text.trim())).toEqual(["One, @\u200bbob", "Two"]);
  expect(repo.replies(number)).toEqual([expect.stringMatching(/^### Report\n\nThree/)]);
  expect(repo.github.threads().filter(({ body }) => body.includes("There is no issue 99"))).toHaveLength(1);

  repo.alice.push("main", { "projects/_forgeline/messages/later.md": Object.values(outbox(github()))[0] });
  await repo.settle();
  expect(results().map(({ comments }) => comments.length)).toEqual([3]);
});

test("Slack is told of a gate with the link to its issue", async ({ host }) => {
  const slack = await startSlack();
  const repo = await host({
    nodes: { ok: { gate: "issue", task: "Approve the idea" } },
    settings: { channels: { slack: { target: "C1", gates: true, base_url: slack.url } } },
  });
  await repo.start({ env: { LOCAL_KEY: KEY, ...TOKENS } });
  expect(slack.texts()).toEqual([
    expect.stringMatching(/^Needs you: Approve the idea.*Answer at http\S+\/issues\/1$/s),
  ]);
});
