import { expect, test } from "vitest";
import { KEY, modelThat, startLeader, until } from "../library/world.ts";
import { call, cliIn, finish } from "../support/cli.ts";
import { newRepository } from "../support/scratch.ts";

const SET = call("scheduleSet", { id: "news", cron: "@daily", task: "Tell the news." });

/** A leader that sets a schedule when asked. `makeDue` moves its next slot into the past, as a person might. */
async function squadWithSchedules() {
  const model = await modelThat(({ said, isResult, prompt }) => {
    if (prompt.includes("Tell the news.")) return finish({ summary: "It rains." });
    return said === "Every day" ? SET : { text: isResult ? "Set." : "Sorry." };
  });
  const dir = newRepository({
    "forgeline.yml": `model: local:small\nproviders:\n  local: { base_url: "${model.url}", api_key_env: KEY }\n`,
    "bots/forge-chat.md": "---\ndescription: Talks.\ntools: [schedules]\n---\nYou talk.\n",
  });
  const cli = cliIn(dir, { KEY });
  const path = "projects/_forgeline/schedules/news.md";
  const makeDue = () => cli.commit({ [path]: cli.read(path).replace(/^next: .*/m, "next: 2020-01-01T00:00:00.000Z") });
  return { ...cli, model, makeDue };
}

test("a started leader fires a schedule by itself, and tells the conversation that asked for it", async () => {
  const squad = await squadWithSchedules();
  const options = { model: "acme/small", tickMs: 200 };
  const first = await startLeader(squad.dir, squad.model, options);
  await first.receive({ sessionId: "ann", content: "Every day" });
  await first.leader.stop();
  squad.makeDue();

  const world = await startLeader(squad.dir, squad.model, options);
  await until(() => expect(world.out).toMatchObject([{ sessionId: "ann", content: "news\n\nIt rains." }]));
  await world.receive({ sessionId: "ann", content: "Again?" });
  expect(JSON.stringify(squad.model.requests.at(-1).body.messages)).toContain("It rains.");
  await world.leader.stop();
  expect(world.texts()).toEqual(["news\n\nIt rains.", "Sorry."]);
});

test("a result for a terminal waits until that conversation is opened", async () => {
  const squad = await squadWithSchedules();
  await squad.ok("chat", "Every day");
  squad.makeDue();
  await squad.ok("run");
  const told = async (...args) => (await squad.ok("chat", ...args)).replies.map(({ text }) => text);
  expect(await told("--session", "other", "Hello")).toEqual(["Sorry."]);
  expect(await told("Hello")).toContain("news\n\nIt rains.");
  expect((await squad.ok("status")).messages).toEqual([]);
});
