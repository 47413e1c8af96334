import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readWorkflow } from "../../src/files/workflow.ts";
import { bytes, corpus, said } from "./world.ts";

const read = (yaml: string) => readWorkflow("bots/workflows/quick.yml", bytes(yaml));
const withNode = (node: string) => read(`start: a\nnodes:\n  a: ${node}\n`);

test("every kind of node is read, with its defaults", () => {
  const { value, problems } = read(`bot: thinker
start: plan
nodes:
  plan: { task: Plan, output: plan.md, steps: true, next: ask }
  ask: { gate: issue, task: OK?, review: plan.md, approvals: 2, next: 作業, on_changes: plan, on_reject: 9 }
  作業: { bot: worker, task: Do, todos: plan.md, inputs: [], executor: subagent, max_visits: 2, next: test }
  test:
    run: { setting: check }
    branches: [{ exit_code: 0, next: own }, { exit_code: failure, next: 作業 }]
  own: { run: make, secrets: A, hosts: [example.com], output: make.md, next: judge }
  judge: { task: Judge, todos: true, branches: [{ condition: fine, next: last }] }
  last: { task: Sum up, terminal: true }
  9: { terminal: true }
`);
  expect(problems).toEqual([]);
  expect(value).toMatchObject({ id: "quick", name: "quick", start: "plan" });
  const nodes = [...value.nodes.values()];
  expect(nodes).toMatchObject([
    { kind: "task", line: 4, bot: "thinker", maxVisits: 5, executor: "inline", steps: true, branches: [] },
    { kind: "gate", maxVisits: 20, review: ["plan.md"], approvals: 2, onChanges: "plan", onReject: "9" },
    { id: "作業", bot: "worker", maxVisits: 2, todos: { from: "plan.md" }, inputs: [], executor: "subagent" },
    { kind: "run", maxVisits: 20, command: { setting: "check" }, branches: [{ exitCode: 0 }, { exitCode: "failure" }] },
    { command: { kind: "own", command: { run: "make", secrets: ["A"], hosts: ["example.com"] } }, output: "make.md" },
    { todos: {}, branches: [{ condition: "fine", next: "last" }] },
    { kind: "task", id: "last" },
    { kind: "end", id: "9" },
  ]);
  expect(JSON.parse(JSON.stringify(nodes))).toStrictEqual(nodes);
  expect(withNode("{ task: T, terminal: true }").value.nodes.get("a").bot).toBe("project-worker");
});

test.each([
  ["{ task: T }", /dead end/],
  ["{ run: make }", /dead end/],
  ["{ task: T, next: a, terminal: true }", /both "next" and "terminal"/],
  ["{ task: T, next: a, branches: [{ condition: c, next: a }] }", /both "next" and "branches"/],
  ["{ gate: issue, bot: b, next: a }", /"bot" does not belong in a gate/],
  ["{ gate: pr, run: make, next: a }", /"run" does not belong/],
  ["{ terminal: true, next: a }", /"next" does not belong/],
  ["{ gate: pr, approvals: 2, next: a }", /one merge approves/],
  ["{ gate: pr, review: [a.md, b.md], next: a }", /shows one report/],
  ["{ task: T, steps: true, next: a }", /Add "output"/],
  ["{ task: T, max_visit: 1, next: a }", /Did you mean "max_visits"/],
  ["{ task: T, output: ../a.md, next: a }", /plain file name/],
  ["{ task: T, output: Project.md, next: a }", /plain file name/],
  ["{ task: T, inputs: [_a.md], next: a }", /plain file name/],
  ["{ run: { setting: check }, secrets: [A], next: a }", /sees no secrets/],
  ["{ run: make, branches: [{ exit_code: 1, next: a }, { exit_code: 1, next: a }] }", /two branches/],
  ["just words", /must be a map/],
])("%s is refused", (node, message) => {
  expect(withNode(node).value).toBeUndefined();
  expect(said(withNode(node))).toContainEqual(expect.stringMatching(message));
});

test("all problems come at once, each at its line", () => {
  const parsed = read(`start: plann
nodes:
  plan:
    task: Plan
    max_visits: lots
    next: aks
  ask: { gate: issue, on_changes: pln }
  a/b: { terminal: true }
  Ask: { terminal: true }
`);
  expect(said(parsed)).toEqual(
    [
      /^1: .*"plan"\?/,
      /^5: .*whole number/,
      /^6: .*"ask"\?/,
      /^7: .*"plan"\?/,
      /^8: .*branch names/,
      /^8: warning: Nothing leads/,
      /^9: .*case/,
      /^9: warning: Nothing leads/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

const SOUND = `start: plan
nodes:
  plan: { task: Plan, output: plan.md, next: approval }
  approval: { gate: issue, review: [plan.md], next: tests, on_changes: plan }
  tests: { run: make, branches: [{ exit_code: 0, next: finish }] }
  finish: { terminal: true }
`;
const STRAY = "  stray: { task: T, inputs: [notes.md], next: finish }\n";

test.each([
  ["start: plan", "start: plna"],
  ["start:", "strat:"],
  ["next: approval", "next: aproval"],
  ["next: approval", "nxet: approval"],
  ["task:", "taks:"],
  ["output:", "ouptut:"],
  ["gate:", "gaet:"],
  ["gate: issue", "gate: isue"],
  ["run:", "runn:"],
  ["branches:", "branchs:"],
  ["exit_code:", "exitcode:"],
  ["next: finish", "nxt: finish"],
  ["terminal:", "termnial:"],
])("%s written as %s is one problem, and hides no other", (right, wrong) => {
  const slipped = SOUND.replace(right, wrong);
  const own = said(read(slipped));
  expect(own).toHaveLength(1);
  expect(said(read(slipped + STRAY))).toEqual([
    ...own,
    expect.stringMatching(/^7: warning: Nothing leads .* "stray"/),
    expect.stringMatching(/^7: warning: .*"notes.md"/),
  ]);
});

test("a name like no node's accounts for one part that is cut off, and not for two", () => {
  const lost = SOUND.replace("next: approval", "next: somewhere");
  const heads = (yaml: string) => said(read(yaml)).flatMap((line) => /Nothing leads .* "(\w+)"/.exec(line)?.[1] ?? []);
  expect([heads(lost), heads(lost + STRAY)]).toEqual([[], ["approval", "stray"]]);
});

test("a wrong value hides no rule between the node's other keys", () => {
  expect(said(withNode("{ task: T, max_visits: lots }"))).toEqual(
    [/whole number/, /dead end/].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(said(withNode("{ task: T, terminal: perhaps }"))).toHaveLength(1);
});

test("foreign keys, unreachable nodes and unwritten reports are warnings", () => {
  const parsed = read("start: a\nauthor: me\nnodes:\n  a: { gate: issue, review: [x.md] }\n  b: { terminal: true }\n");
  expect(parsed.value.nodes.size).toBe(2);
  expect(said(parsed)).toEqual(
    [/^2: warning: .*ignored/, /^4: warning: .*"x.md"/, /^5: warning: Nothing leads/].map((p) =>
      expect.stringMatching(p),
    ),
  );
});

test("500 nodes load, and 501 do not", () => {
  const ring = (size: number) =>
    read(
      `start: n0\nnodes:\n${Array.from({ length: size }, (_, n) => `  n${n}: { task: T, next: n${(n + 1) % size} }\n`).join("")}`,
    );
  expect(ring(500).value.nodes.size).toBe(500);
  expect(said(ring(501))).toEqual([expect.stringMatching(/limit is 500/)]);
});

test("any keys and values give a workflow or an error", () => {
  const key = fc.constantFrom(
    ..."task gate run next branches terminal todos review setting exit_code toString".split(" "),
  );
  const value = fc.anything({ key, maxDepth: 2, values: [fc.constantFrom("a", "true", "pr", "x.md", "", null)] });
  fc.assert(
    fc.property(fc.dictionary(key, value, { maxKeys: 4 }), (node) => {
      const { value, problems } = withNode(JSON.stringify(node));
      expect(value === undefined).toBe(problems.some(({ severity }) => severity === "error"));
    }),
    { seed: 6, numRuns: 1500 },
  );
});

const flows = corpus("flowforge");
test.skipIf(flows.length === 0)("FlowForge's workflows load", () => {
  expect(flows.flatMap(({ file, content }) => readWorkflow(file, content).problems)).toEqual([]);
});
