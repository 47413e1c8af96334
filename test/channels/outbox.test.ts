import { expect, test } from "vitest";
import { SLACK_TOKEN, slackLimit, TELEGRAM_TOKEN, telegramError } from "../doubles/chat-services.ts";
import { originOf } from "../support/cli.ts";
import { channelWorld, outbox, TOKENS } from "./world.ts";

const DOWN = { status: 502, body: "<html>Bad Gateway</html>" };
const ASK = { "bots/workflows/ask.yaml": "start: ok\nnodes:\n  ok: { gate: issue, task: Approve the idea }\n" };

test("a model's text pings nobody, is no markup, and carries no secret", async () => {
  const text = `<!channel> <@U1> @here *a* & <https://x.test|b> /start /usr/bin me@x.test ${SLACK_TOKEN}`;
  const world = await channelWorld(outbox({ channel: "slack", text }, { channel: "telegram", text }));
  await world.tick();
  expect(world.slack.posts).toEqual([
    {
      channel: world.chat,
      text: "Report\n\n&lt;!channel&gt; &lt;@\u200bU1&gt; @\u200bhere *a* &amp; &lt;https://x.test|b&gt; /start /usr/bin me@x.test [redacted]",
      mrkdwn: false,
      parse: "none",
      unfurl_links: false,
      unfurl_media: false,
    },
  ]);
  expect(world.telegram.posts).toEqual([
    {
      chat_id: world.chat,
      text: "Report\n\n<!channel> <@\u200bU1> @\u200bhere *a* & <https://x.test|b> /\u200bstart /usr/bin me@x.test [redacted]",
      link_preview_options: { is_disabled: true },
    },
  ]);
  expect((await world.tick()).commits).toEqual([]);
  expect(world.state.messages.size).toBe(0);
});

test("a long text goes on from the part that failed, after the wait that the service asked for", async () => {
  const [first, second] = ["a".repeat(3000), "b".repeat(3000)];
  const world = await channelWorld(outbox({ channel: "telegram", text: `${first}\n\n${second}` }));
  world.telegram.next.push(null, telegramError(429, "Too Many Requests: retry after 600", { retry_after: 600 }));
  await world.tick();
  world.wait(9);
  expect((await world.tick()).commits).toEqual([]);
  world.wait(2);
  await world.tick();
  expect(world.telegram.texts()).toEqual([`Report\n\n${first}`, second]);
});

test("a short rate limit is sat out, and messages keep their order", async () => {
  const world = await channelWorld(outbox({ channel: "slack", text: "One" }, { channel: "slack", text: "Two" }));
  world.slack.next.push(slackLimit(1));
  await world.tick();
  expect(world.slack.texts()).toEqual(["Report\n\nOne", "Report\n\nTwo"]);
});

test("a service that stays down gets six tries, then a person is asked, and approving sends it", async () => {
  const world = await channelWorld(outbox({ channel: "slack" }, { channel: "telegram" }));
  world.slack.next.push(...Array(6).fill(DOWN));
  await world.tick();
  expect(world.telegram.posts).toHaveLength(1);
  for (const minutes of [1, 4, 16, 64, 256]) {
    world.wait(minutes / 2);
    expect((await world.tick()).commits).toEqual([]);
    world.wait(minutes / 2);
    await world.tick();
  }
  world.wait(10_000);
  expect((await world.tick()).commits).toEqual([]);
  expect(world.slack.tries).toBe(6);
  expect(world.gates()).toMatchObject([{ reason: "message", summary: expect.stringContaining("status 502") }]);
  await world.answer("approve");
  expect(world.slack.posts).toHaveLength(1);
  expect(world.gates()).toEqual([]);
});

test("a refusal opens one gate at once, and rejecting drops that chat's messages", async () => {
  const world = await channelWorld(outbox({ channel: "slack", to: "C9" }, { channel: "slack", to: "C9" }));
  await world.tick();
  expect(world.gates()).toMatchObject([
    {
      title: "Cannot deliver to slack C9",
      summary: expect.stringContaining("channel_not_found. Check the channel's id"),
    },
  ]);
  await world.answer("reject");
  expect([world.slack.tries, world.state.messages.size, world.gates().length]).toEqual([1, 0, 0]);
});

test("an error that quotes the token puts it in no warning and no commit", async () => {
  const world = await channelWorld(outbox({ channel: "telegram" }), { telegram: { token_env: "TG" } });
  world.telegram.next.push(telegramError(404, `No route for /bot${TELEGRAM_TOKEN}/sendMessage`));
  await world.tick({ env: { TG: `${TELEGRAM_TOKEN}\n` } });
  for (const text of [world.warnings.join(), world.history()]) {
    expect(text).toContain("/bot[redacted]");
    expect(text).not.toContain(TELEGRAM_TOKEN);
  }
});

test("a runner with no token leaves the message, and after six hours says what is missing", async () => {
  const world = await channelWorld(outbox({ channel: "slack" }));
  expect((await world.tick({ env: {} })).commits).toEqual([]);
  world.wait(6 * 60 + 1);
  await world.tick({ env: {} });
  expect(world.gates()).toMatchObject([{ summary: expect.stringContaining("Set SLACK_BOT_TOKEN") }]);
  await world.tick();
  expect(world.slack.posts).toHaveLength(1);
  expect(world.gates()).toEqual([]);
});

test("of several runners that tick at once, one sends it", async () => {
  const world = await channelWorld(outbox({ channel: "slack" }));
  const origin = originOf(world.dir);
  await Promise.all([1, 2, 3].map(() => origin.clone().dir).map((cwd) => world.tick({ cwd })));
  expect(world.slack.tries).toBe(1);
});

test("a trial in a clone sends nothing", async () => {
  const world = await channelWorld(outbox({ channel: "slack" }));
  const clone = originOf(world.dir).clone(TOKENS);
  await clone.ok("run", "--local");
  expect(world.slack.tries).toBe(0);
  expect((await clone.run(["status"])).stdout).toMatch(/Outbox\n +slack \d+ +Report/);
  expect((await clone.run(["dry-run"], { env: { SLACK_BOT_TOKEN: "" } })).stdout).toMatch(
    /send +to slack \d+: Report\n +All is well/,
  );
  expect(world.slack.tries).toBe(0);
  await clone.ok("run");
  expect(world.slack.tries).toBe(1);
});

test("a message whose runner died is left alone while its claim stands, and then sent", async () => {
  const world = await channelWorld(outbox({ channel: "slack" }));
  await world.tick({ act: async () => [] });
  world.wait(9);
  expect((await world.tick()).commits).toEqual([]);
  for (const minutes of [2, 2]) {
    world.wait(minutes);
    await world.tick();
  }
  expect(world.slack.posts).toHaveLength(1);
});

test("no more than 50 wait for one chat: the first and the newest", async () => {
  const messages = Array.from({ length: 53 }, () => ({ channel: "slack" }));
  const world = await channelWorld(outbox(...messages));
  await world.tick({ env: {} });
  expect(world.state.messages.size).toBe(50);
  expect([...world.state.messages.keys()].slice(0, 2)).toEqual(["m000", "m004"]);
});

test("a channel that asks for it is told of a gate once, and not of one that has closed", async () => {
  const world = await channelWorld(ASK, { slack: { gates: true } });
  await world.start("ask", "Paint it");
  await world.tick();
  expect(world.slack.texts()).toEqual([
    expect.stringMatching(/^Needs you: Approve the idea \(Paint it\).*paint-it-1-ok/s),
  ]);
  expect(world.telegram.tries).toBe(0);

  world.slack.next.push(DOWN);
  await world.start("ask", "Wash it");
  await world.answer("approve", world.gates()[1]);
  world.wait(5);
  await world.tick();
  expect([world.slack.posts.length, world.state.messages.size]).toEqual([1, 0]);
});
