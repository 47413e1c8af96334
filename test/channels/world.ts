import { randomUUID } from "node:crypto";
import { stringify } from "yaml";
import { openLocal } from "../../src/engine/open-local.ts";
import { tick } from "../../src/engine/tick.ts";
import { SLACK_TOKEN, startSlack, startTelegram, TELEGRAM_TOKEN } from "../doubles/chat-services.ts";
import { GIT_ENV, git, newRepository } from "../support/scratch.ts";

export const TOKENS = { SLACK_BOT_TOKEN: SLACK_TOKEN, TELEGRAM_BOT_TOKEN: TELEGRAM_TOKEN };

/** Messages as the outbox holds them, oldest first. */
export function outbox(...messages) {
  return Object.fromEntries(
    messages.map(({ text = "All is well.", ...keys }, index) => [
      `projects/_forgeline/messages/m${String(index).padStart(3, "0")}.md`,
      `---\n${stringify({ title: "Report", created: new Date(), ...keys })}---\n${text}\n`,
    ]),
  );
}

/** The real tick in this process, on a clock that `wait` moves. It takes no job. */
export function engineIn(dir: string) {
  let aheadMs = 0;
  const warnings = [];
  const world = {
    dir,
    warnings,
    state: undefined,
    async tick({ env = TOKENS, facts = [], cwd = dir, act = undefined } = {}) {
      const onProgress = ({ kind, text }) => kind === "warning" && warnings.push(text);
      const { runtime, around } = await openLocal({
        cwd,
        env: { ...GIT_ENV, ...env },
        role: { takes: "none" },
        onProgress,
      });
      around.now = () => new Date(Date.now() + aheadMs).toISOString();
      const outcome = await tick(
        { ...runtime, now: around.now, world: { ...runtime.world, ...(act && { act }) } },
        { facts, observe: true },
      );
      world.state = outcome.snapshot.state;
      return outcome;
    },
    wait(minutes: number) {
      aheadMs += minutes * 60_000;
    },
    gates: () => [...world.state.gates.values()],
    answer: (verdict: string, { marker } = world.gates()[0]) =>
      world.tick({ facts: [{ kind: "answer", marker, verdict, by: "alice", words: "" }] }),
    start: (workflow: string, goal: string) =>
      world.tick({ facts: [{ kind: "project-requested", key: randomUUID(), workflow, goal }] }),
    history: () => git(dir, "log", "--patch"),
  };
  return world;
}

/** A repository whose Slack and Telegram are doubles. Each has a chat of its own, so that no test waits for another's pace. */
export async function channelWorld(files = {}, more = {}) {
  const chat = `${Math.floor(Math.random() * 1e9)}`;
  const [slack, telegram] = await Promise.all([startSlack([chat, "C2"]), startTelegram([chat])]);
  const channels = {
    slack: { target: chat, base_url: slack.url, ...more.slack },
    telegram: { target: chat, base_url: telegram.url, ...more.telegram },
  };
  const dir = newRepository({ "forgeline.yml": stringify({ channels }), ...files });
  return Object.assign(engineIn(dir), { slack, telegram, chat });
}
