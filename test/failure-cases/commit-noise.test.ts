import { expect, test } from "vitest";
import { clockwork, settingsWith } from "../schedules/world.ts";

test("a hundred ticks with nothing due make no commit, while a gate and a schedule wait", async () => {
  const files = { "projects/patient/project.md": "---\nworkflow: ask\n---\nWait.\n" };
  const squad = await clockwork(settingsWith({ cron: "@monthly" }), files);
  const start = Date.parse("2027-03-02T00:00:00Z");
  await squad.turn(start);
  const { commit, state } = await squad.read();
  expect([state.gates.size, state.schedules.size]).toEqual([1, 1]);
  for (let hour = 1; hour <= 100; hour++) await squad.turn(start + hour * 3_600_000);
  expect((await squad.read()).commit).toBe(commit);
});
