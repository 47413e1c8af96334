import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach } from "vitest";

const DAY_MS = 86_400_000;
const MARGIN_MS = 120_000;

// At midnight UTC the budget starts afresh, daily schedules come due and the archive has a new folder. The programs
// under test read the real clock, as do git and the file system, so a test that would run into it starts after it.
beforeEach(async () => {
  const left = DAY_MS - (Date.now() % DAY_MS);
  // A timer may fire a little early.
  if (left < MARGIN_MS) await sleep(left + 1000);
});
