import { expect, test } from "vitest";
import { readCommandLine } from "../../src/cli/read-command-line.ts";
import { clockOf } from "../../src/core/schedules/schedule-facts.ts";
import { ago, busyDay, gate, job, project, record, running, squadWith, todo } from "./world.ts";

const sectionOf = (text: string, heading: string) => text.split("\n\n").find((part) => part.startsWith(heading));
const many = (count: number, files: (index: number) => object) =>
  Object.assign({}, ...Array.from({ length: count }, (_, index) => files(index)));

test("status says what needs you, what runs, what is stuck and what it cost, and ends with a command", async () => {
  const { stdout } = await squadWith(busyDay()).run(["status"]);
  expect(sectionOf(stdout, "Needs you")).toMatch(/Approve the plan.*bank: Call the bank$/s);
  expect(sectionOf(stdout, "Running")).toMatch(/search-9-execute +project-worker +running for \d min/);
  expect(sectionOf(stdout, "Stuck")).toMatch(
    /inbox\/keys: The vault is locked\.\n +forgeline todo set inbox\/keys open/,
  );
  expect(sectionOf(stdout, "Projects")).toMatch(
    /export +waiting +●{4}▶○{8} plan_approval +\$1\.75.*search.*cart +done/s,
  );
  expect(sectionOf(stdout, "Schedules")).toMatch(/digest +next in /);
  expect(stdout).toMatch(
    /Spent today: \$4\.50 .* of \$30\.00.*\n\nNext: forgeline approve export-9-plan_approval\n.*\n$/,
  );
});

test("each thing that is stuck has its reason, and the first remedy is the next command", async () => {
  const clock = { cron: "@daily", timezone: "UTC", enabled: true };
  const cli = squadWith({
    ...job("silent", running(-20)),
    ...job("forgotten", { queued: ago(90) }),
    ...job("fresh", {}),
    ...project("retry", "Retry", "active", ["requirements"], { setback: "The model was overloaded." }),
    ...job("retry-1", { cause: "phase", project: "retry", visit: 1, attempt: 2, not_before: ago(-30) }),
    ...project("resting", "Resting", "paused", ["requirements"]),
    ...job("resting-1", { cause: "phase", project: "resting", visit: 1, queued: ago(90) }),
    "projects/_forgeline/messages/note.md": record({ channel: "slack", created: ago(5), error: "It answered 503." }),
    "forgeline.yml": `schedules: [{ id: digest, cron: "@daily", bot: project-thinker, task: Sum up }]\n`,
    "projects/_forgeline/schedules/digest.md": record({ clock: clockOf(clock), next: ago(600) }),
  });
  const { stuck, suggested, findings } = await cli.ok("status");
  expect(findings).toEqual([]);
  expect(Object.fromEntries(stuck.map(({ id, why }) => [id, why]))).toEqual({
    silent: expect.stringMatching(/gone silent, and its time ran out 2\d min ago/),
    forgotten: expect.stringMatching(/No runner has taken it in 9\d min/),
    "retry-1": expect.stringMatching(/Attempt 2 starts in 2\d min\. The model was overloaded\./),
    note: expect.stringMatching(/has not reached slack .* It answered 503\./),
    digest: expect.stringContaining("came due 10 h ago"),
  });
  expect(suggested[0]).toBe("forgeline run");
});

test("a broken project is stuck, and a job that waits its turn behind a running one is not", async () => {
  const broken = { "projects/odd/project.md": record({ phase: "plann" }, "A goal.") };
  const cli = squadWith({ ...broken, ...job("busy", running(20)), ...job("next", { queued: ago(90) }) });
  const { stuck, suggested } = await cli.ok("status");
  expect(stuck).toMatchObject([{ kind: "project", id: "odd", command: "forgeline validate" }]);
  expect(suggested[0]).toBe("forgeline validate");
});

test("a todo that no tick has seen suggests a run", async () => {
  const { suggested } = await squadWith(todo("typo", { title: "Fix a typo" })).ok("status");
  expect(suggested).toEqual(["forgeline run"]);
});

test("however much there is, status fits a screen and names commands that show the rest", async () => {
  const cli = squadWith({
    ...many(30, (n) => project(`p${n}`, `Project ${n}`, "waiting", ["plan", "plan_approval"])),
    ...many(30, (n) => gate(`p${n}-2`, { title: "Approve the plan", project: `p${n}` })),
    ...many(30, (n) => job(`job${n}`, running(20))),
    ...many(30, (n) => todo(`mine${n}`, { title: `Mine ${n}`, for: "human" })),
    ...many(30, (n) => todo(`stuck${n}`, { title: `Stuck ${n}`, status: "blocked" })),
  });
  const { stdout } = await cli.run(["status"]);
  expect(stdout.split("\n").length).toBeLessThan(45);
  const rest = [...stdout.matchAll(/and (\d+) more: forgeline (.*)/g)];
  expect(rest.map(([, count]) => Number(count))).toEqual([54, 26, 27, 25]);
  for (const [, , words] of rest) expect(readCommandLine(words.split(" ")).kind).toBe("command");
  expect((await cli.ok("status")).stuck).toHaveLength(30);
});

test("status of one project draws its visits, its node and the way ahead, and leaves the others out", async () => {
  const { stdout } = await squadWith({ ...busyDay(), ...job("errand", {}) }).run(["status", "export"]);
  const way = sectionOf(stdout, "Workflow project").split("\n").slice(1);
  expect(way.map((line) => line.trim().split("  ")[0]).join(" ")).toBe(
    "● requirements ● spec ● plan ● plan_eval ● plan (2) ● plan_eval (2) ▶ plan_approval ○ execute ○ tests ○ execute_eval ○ verify ○ extract ○ final_tests ○ ship ○ done",
  );
  expect(stdout).toContain("It is waiting, and has cost $1.75");
  expect(stdout).not.toMatch(/search|errand|bank|vault/);
});

test("a step-mode run is shown as its caller's", async () => {
  const flow =
    "name: review\nstart: read\nnodes:\n  read: { task: Read it., next: done }\n  done: { terminal: true }\n";
  const cli = squadWith({ "review.yaml": flow });
  await cli.ok("flow", "start", "review.yaml");
  const [{ id }] = (await cli.ok("status")).projects;
  expect((await cli.run(["status"])).stdout).toMatch(/step mode +▶○ read.*Next: forgeline flow run /s);
  expect((await cli.run(["status", id])).stdout).toMatch(/▶ read .* the caller/);
});
