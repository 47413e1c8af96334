import { expect } from "vitest";
import { PLAN, test } from "../support/hosted.ts";

test("a re-run starts no second project when the first is archived and its request forgotten", async ({ host }) => {
  const repo = await host({ nodes: { plan: PLAN } });
  const [{ event, runId }] = await repo.start();
  const day = new Date().toISOString().slice(0, 10).replaceAll("-", "/");
  const own = repo.github.files("main").filter((path) => path.startsWith("projects/greet/"));
  const control = repo.state("_forgeline/control.md");
  const forgetful = control.replace(/^requests:.*\n( +- .*\n)*/m, "");
  expect(forgetful).not.toBe(control);
  repo.alice.push("main", {
    ...Object.fromEntries(
      own.flatMap((path) => [
        [path, null],
        [`projects/_forgeline/archive/${day}/${path}`, repo.github.file("main", path)],
      ]),
    ),
    "projects/_forgeline/control.md": forgetful,
  });
  expect(await repo.run(event, { rerun: runId })).toMatchObject({
    outputs: { changed: "false" },
    log: expect.stringContaining("already started the project greet"),
  });
});
