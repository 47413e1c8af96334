// Writes the fixture of the current format: npm run bundle && npm run fixture
import type { ChildProcess } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { FORMAT } from "../../src/core/records.ts";
import { call, cliIn, finish, MODEL_KEY, newSquad, smallModel } from "../support/cli.ts";
import { fixtureFile, onDay, readAll } from "./world.ts";

// No later run may be able to see that the killed process is gone, or the test would differ on this machine.
const ELSEWHERE = `data:text/javascript;base64,${btoa('import os from "node:os"; os.hostname = () => "elsewhere";')}`;

const SETTINGS = `channels: { slack: { target: C1 } }
schedules:
  - { id: weekly, cron: "0 9 * * 2", bot: worker, task: Look around. }`;

const NOTES = `name: notes
bot: worker
start: draft
nodes:
  draft: { task: Draft the notes., output: draft.md, next: polish }
  polish: { task: Polish them., next: done }
  done: { terminal: true }
`;

test(`writes the fixture of format ${FORMAT}`, async () => {
  const file = fixtureFile(FORMAT, "repository.txt");
  expect(existsSync(file), "A format's fixture is written once. A new format gets a new one.").toBe(false);
  let running: ChildProcess;
  const squad = await newSquad({
    settings: SETTINGS,
    files: {
      "bots/asker.md": "---\ndescription: Asks first.\ntools: [askHuman]\n---\nAsk before you choose.\n",
      "bots/workflows/notes.yaml": NOTES,
      "steps/release.yaml": NOTES.replace("notes", "release"),
    },
    reply(request) {
      if (request.tools.includes("askHuman")) return call("askHuman", { question: "Which colour?" });
      if (request.prompt.includes("Get cut off") && request.node === "build") running.kill("SIGKILL");
      return request.node === "build" ? smallModel(request) : finish({ report: "# Plan\n\nAdd greeting.txt." });
    },
  });
  const on = (days: number) => cliIn(squad.dir, { MODEL_KEY, ...onDay(days, ELSEWHERE) });

  const long = on(-40);
  await long.ok("project", "new", "Write old notes", "--slug", "old", "--workflow", "notes");
  await long.ok("todo", "add", "An old chore", "--bot", "worker");
  await long.ok("run");

  await on(-0.1).ok(
    "schedule",
    "set",
    "digest",
    "Sum up.",
    "--cron",
    "0 9 * * *",
    "--bot",
    "worker",
    "--channel",
    "slack",
  );
  const cli = on(0);
  for (const [slug, goal] of Object.entries({ planned: "Grüße, 日本", offered: "Greet", cut: "Get cut off" })) {
    await cli.ok("project", "new", goal, "--slug", slug);
  }
  await cli.ok("project", "new", "Write notes later", "--slug", "held", "--workflow", "notes");
  await cli.ok("project", "pause", "held");
  const { todo } = await cli.ok("todo", "add", "Get the key", "--for", "human", "--priority", "high");
  await cli.ok("todo", "add", "Use the key", "--bot", "worker", "--after", todo.id);
  await cli.ok("spawn", "asker", "Pick a colour.");
  await cli.ok("flow", "start", "steps/release.yaml");
  await cli.ok("flow", "advance", "--result", "A first draft.");
  await cli.ok("run");
  await cli.ok("approve", "offered");
  await cli.ok("run");
  await cli.ok("approve", "cut");
  const killed = await cli.run(["run"], { onStart: (child) => (running = child) });
  expect(killed.code).toBeNull();

  const read = await readAll(on(0.01));
  mkdirSync(dirname(file));
  writeFileSync(file, `${cli.git("fast-export", "--branches", "--use-done-feature")}\n`);
  writeFileSync(fixtureFile(FORMAT, "read.json"), `${JSON.stringify(read, null, 2)}\n`);
});
