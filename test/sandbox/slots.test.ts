import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { slotStatus, withSlot } from "../../src/sandbox/slots.ts";
import { scratch } from "../support/scratch.ts";
import { program } from "./world.ts";

afterEach(() => vi.unstubAllEnvs());

function slots(capacity) {
  vi.stubEnv("FORGELINE_SLOTS", String(capacity));
  return scratch();
}

/** Asks for a slot, and resolves once it holds one or waits. */
function ask(request, action = () => {}) {
  return new Promise((resolve) => {
    const done = withSlot({ ...request, onWait: (holders) => resolve({ holders, done }) }, async () => {
      await new Promise((release) => (request.keep ? resolve({ release, done }) : release()));
      return action();
    });
  });
}

test("a free slot gives the action's result or error, and is freed either way", async () => {
  const dir = slots(1);
  const onWait = vi.fn();
  await expect(withSlot({ label: "a", dir, onWait }, () => Promise.reject(new Error("red")))).rejects.toThrow("red");
  expect(await withSlot({ label: "b", dir, onWait }, async () => "green")).toBe("green");
  expect(onWait).not.toHaveBeenCalled();
  expect(readdirSync(dir)).toEqual([]);
});

test("those who wait learn for whom, show in the status and go in order", async () => {
  const dir = slots(1);
  const holder = await ask({ label: "build", dir, keep: true });
  const [order, waiters] = [[], []];
  for (const label of ["a", "b", "c"]) waiters.push(await ask({ label, dir }, () => order.push(label)));
  const user = (label) => ({ label, pid: process.pid, since: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect(waiters[2].holders).toEqual([user("build")]);
  expect(await slotStatus(dir)).toEqual({ capacity: 1, holders: [user("build")], waiting: ["a", "b", "c"].map(user) });
  holder.release();
  await Promise.all(waiters.map(({ done }) => done));
  expect(order).toEqual(["a", "b", "c"]);
});

test("a long holder does not hold up the other slot", async () => {
  const dir = slots(2);
  const long = await ask({ label: "long", dir, keep: true });
  const short = await ask({ label: "short", dir, keep: true });
  const next = await ask({ label: "next", dir }, () => "ran");
  short.release();
  expect(await next.done).toBe("ran");
  long.release();
  await long.done;
});

test("an aborted wait leaves the queue", async () => {
  const [dir, stopper, action] = [slots(1), new AbortController(), vi.fn()];
  const holder = await ask({ label: "build", dir, keep: true });
  const waiter = await ask({ label: "test", dir, signal: stopper.signal }, action);
  stopper.abort(new Error("stopped"));
  await expect(waiter.done).rejects.toThrow("stopped");
  expect((await slotStatus(dir)).waiting).toEqual([]);
  holder.release();
  await holder.done;
  expect(action).not.toHaveBeenCalled();
});

test("a crash frees its slot", async () => {
  const dir = slots(1);
  const script = program(`
    import { withSlot } from "./slots.ts";
    await withSlot({ label: "doomed", dir: process.argv[2] }, () => new Promise(() => console.log("holding")));`);
  const child = spawn(process.execPath, [script, dir]);
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const waiter = await ask({ label: "next", dir }, () => "ran");
  expect(waiter.holders).toMatchObject([{ label: "doomed", pid: child.pid }]);
  child.kill("SIGKILL");
  expect(await waiter.done).toBe("ran");
  expect((await slotStatus(dir)).holders).toEqual([]);
  expect(readdirSync(dir)).toEqual([]);
});

test("racing processes fill the slots and never exceed them", async () => {
  const [dir, log] = [slots(2), join(scratch(), "log")];
  const script = program(`
    import { appendFileSync, statSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { withSlot } from "./slots.ts";
    const [dir, log] = process.argv.slice(2);
    // The first to hold a slot keeps it until a second has come, however slowly that one starts.
    async function work() {
      appendFileSync(log, "+");
      do await setTimeout(2); while (statSync(log).size < 2);
      appendFileSync(log, "-");
    }
    await Promise.all([1, 2, 3].map(async () => {
      for (let turn = 0; turn < 10; turn++) await withSlot({ label: "race", dir }, work);
    }));`);
  await Promise.all([1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, [script, dir, log])));
  let running = 0;
  const counts = [...readFileSync(log, "utf8")].map((mark) => (running += mark === "+" ? 1 : -1));
  expect([counts.length, Math.max(...counts)]).toEqual([240, 2]);
});

test("there are at least two slots, and a bad setting or folder is refused", async () => {
  const dir = slots("");
  expect((await slotStatus(dir)).capacity).toBeGreaterThanOrEqual(2);
  symlinkSync(dir, join(dir, "link"));
  await expect(slotStatus(join(dir, "link"))).rejects.toThrow("is a link or belongs to someone else");
  await expect(slotStatus(join(dir, "x".repeat(90)))).rejects.toThrow("too long");
  await expect(slotStatus(slots(0))).rejects.toThrow("FORGELINE_SLOTS");
});
