import { describe, expect } from "vitest";
import { APPROVAL, BUILD, PLAN, SHIP, test } from "../support/hosted.ts";

const WORK = "forgeline/greet";
const INLINE = { handoff: "inline" };
const build = ({ round }) => ({ write: { "greet.mjs": `// ${round}\n` } });

describe.concurrent("what GitHub makes of a push", () => {
  test.for(["squash", "rebase", "merge"])("a %s starts CI on the default branch", async (method, { host }) => {
    const repo = await host({ nodes: { build: BUILD, ship: SHIP }, bots: { build }, settings: INLINE });
    const { github, alice, bob } = repo;
    await repo.start();
    const bobs = bob.push(WORK, { "bob.txt": "Bob\n" });
    await repo.say("alice", "/changes Again.");
    expect(github.tip(`${WORK}~2`)).toBe(bobs);
    expect(repo.thread().body).not.toContain("skip-CI");

    const after = alice.merge(1, method);
    expect(github.events).toContainEqual({ name: "push", payload: expect.objectContaining({ after }) });
    expect([github.file("main", "greet.mjs"), github.file("main", "bob.txt")]).toEqual(["// 2\n", "Bob\n"]);
  });

  test("where force pushes are refused, the work is offered with its marks and says so", async ({ host }) => {
    const github = { rules: { [WORK]: ["non_fast_forward"] } };
    const repo = await host({ nodes: { build: BUILD, ship: SHIP }, github });
    await repo.start();
    expect(repo.thread()).toMatchObject({ kind: "pull", body: expect.stringContaining("take the skip-CI marks out") });
    expect(repo.github.log(WORK)[0]).toBe("greet: ready for review");
  });

  test("a report whose branch is refused for its workflow file is approved on an issue", async ({ host }) => {
    const nodes = { plan: PLAN, approval: { ...APPROVAL, gate: "pr" } };
    const repo = await host({ nodes, stateBranch: true, github: { workflowsFrom: "the default branch" } });
    await repo.start();
    expect(repo.thread().kind).toBe("issue");
    expect(repo.thread().body).toMatch(/refusing to allow a GitHub App.*The plan, round 1/s);
    await repo.say("alice", "/approve");
    expect(repo.project().status).toBe("done");
  });
});
