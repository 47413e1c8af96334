import matter from "gray-matter";
import { expect } from "vitest";
import { eventually } from "../support/eventually.ts";
import { CHANGE, GOAL, STATE_BRANCH, test } from "../support/hosted.ts";
import { ASKED, LIFECYCLE, README } from "./lifecycle.ts";
import { moveToGitea } from "./on-gitea.ts";

const START = { name: "workflow_dispatch", payload: { inputs: { goal: GOAL } } };
const SWEEP = { name: "schedule", payload: {} };
const PROTECT_MAIN = ["POST", "/branch_protections", { rule_name: "main" }] as const;

test.for([
  { state: "main", merge: "squash" },
  { state: STATE_BRANCH, merge: "merge" },
])(
  "on Gitea, with the state on $state and runs three at a time, a goal ends in a $merge",
  async ({ state, merge }, { host, task, skip }) => {
    const repo = await host({ ...LIFECYCLE, stateBranch: state !== "main" });
    const { alice, settle, branches } = await moveToGitea({ task, skip }, repo);
    const file = (branch, path) => alice("GET", `/raw/${path}?ref=${branch}`);
    const project = async () => matter(await file(state, "projects/greet/project.md")).data;
    if (state !== "main") await alice(...PROTECT_MAIN);

    await settle(START);
    expect(await project()).toMatchObject({ phase: "approval", status: "waiting" });

    await alice("POST", "/issues/1/comments", { body: "/approve" });
    await settle(SWEEP, 3);
    expect(await project()).toMatchObject({ phase: "ship", status: "waiting" });

    // The work branch has to take in a default branch that has moved, from a shallow and partial copy.
    const note = { content: btoa("A note.\n"), new_branch: "note" };
    await alice("POST", "/contents/NOTE.md", note);
    await mergePull(
      alice,
      (await alice("POST", "/pulls", { title: "Note", head: "note", base: "main" })).number,
      merge,
    );
    await alice("POST", "/issues/2/comments", { body: `/changes ${ASKED}` });
    await settle(SWEEP, 3);
    expect(await file("forgeline/greet", "NOTE.md")).toBe("A note.\n");

    await mergePull(alice, 2, merge);
    await settle(SWEEP, 3);
    expect(await project()).toMatchObject({ phase: "done", status: "done" });
    for (const [path, text] of Object.entries({ ...CHANGE, ...README })) expect(await file("main", path)).toBe(text);
    expect(repo.ran()).toEqual(["spec", "plan", "build", "build"]);
    expect(branches()).toEqual([...new Set([state, "main", "note"])]);
    expect(await alice("GET", "/issues?state=all&labels=forgeline")).toMatchObject([
      { number: 2, state: "closed", comments: 3 },
      { number: 1, state: "closed", comments: 2 },
    ]);
  },
);

test("Gitea's refusal of a push to a protected branch is understood", async ({ host, task, skip }) => {
  const repo = await host(LIFECYCLE);
  const { alice, run } = await moveToGitea({ task, skip }, repo);
  await alice(...PROTECT_MAIN);
  expect(await run(START)).toMatchObject({ code: 1, log: expect.stringMatching(/main is protected.*state\.branch/) });
  expect(repo.ran()).toEqual([]);
});

/** Gitea refuses until it has looked for conflicts, which it does in the background. */
function mergePull(alice, number: number, Do: string) {
  return eventually(() => alice("POST", `/pulls/${number}/merge`, { Do }), 500);
}
