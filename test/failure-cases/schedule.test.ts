import { expect, test } from "vitest";
import { clockwork, fired, settingsWith } from "../schedules/world.ts";
import { cliIn } from "../support/cli.ts";
import { newRepository } from "../support/scratch.ts";

const RECORD = "_forgeline/schedules/report.md";

test("late and missing ticks give one run each, and status shows the gap", async () => {
  const settings = settingsWith({ cron: "0 9 * * *" });
  const squad = await clockwork(settings);
  const runs = [];
  for (const time of ["04T08:50", "04T20:55", "04T20:56", "07T21:00", "07T21:01"]) {
    runs.push(fired(await squad.turn(`2024-03-${time}Z`)).length);
    await squad.finishAll(`2024-03-${time}Z`);
  }
  expect(runs).toEqual([0, 1, 0, 1, 0]);

  const record = (await (await squad.read()).readState([RECORD])).get(RECORD);
  const files = { "forgeline.yml": settings, "bots/forge-chat.md": "Talk.\n", [`projects/${RECORD}`]: record };
  const { stdout } = await cliIn(newRepository(files)).run(["status"]);
  expect(stdout).toMatch(/report .*last: done, 2 missed/);
  expect(stdout).toContain("no tick has started it");
});
