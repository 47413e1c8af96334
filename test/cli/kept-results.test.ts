import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliIn } from "../support/cli.ts";
import { newRepository } from "../support/scratch.ts";

test("a tick goes on when a kept result is gone by the time that it is read", async () => {
  const cli = cliIn(newRepository({ "bots/worker.md": "You work.\n" }));
  const folder = join(cli.dir, ".git/forgeline/results");
  mkdirSync(folder, { recursive: true });
  // It is listed and cannot be opened, just as one that another process lands in between.
  symlinkSync("landed", join(folder, "result.json"));
  await cli.ok("todo", "add", "Call the bank");
  expect(cli.log()).toContain("call-the-bank");
});
