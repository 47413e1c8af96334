import { decide } from "../../src/core/decide.ts";
import { NOTHING_SPENT } from "../../src/core/spend.ts";
import { memoryRepository } from "../../src/store/memory-repository.ts";
import { planFiles } from "../../src/store/plan-files.ts";
import { snapshotReader } from "../../src/store/snapshot.ts";

const BOT = "---\ndescription: Talks.\n---\nYou talk.\n";
const WORKFLOW = "start: ask\nnodes:\n  ask: { gate: issue, task: Go on?, next: done }\n  done: { terminal: true }\n";

export const settingsWith = (...schedules: object[]) =>
  `schedules:\n${schedules.map((keys) => `  - ${JSON.stringify({ id: "report", task: "Report.", ...keys })}\n`).join("")}`;

/** The real rules and files on a repository in memory, with a clock that the test sets. */
export async function clockwork(settings: string, files: Record<string, string> = {}) {
  const repository = memoryRepository();
  const reader = snapshotReader(repository);
  const read = () => reader({ fetch: false });

  async function commit(parent: string | undefined, changes) {
    const to = await repository.commit({ parent, message: "", files: new Map(changes) });
    return (await repository.publish([{ branch: "main", from: parent, to }])).kind === "landed";
  }
  const edit = async (texts: Record<string, string | null>) =>
    commit(
      await repository.tip("main"),
      Object.entries(texts).map(([path, text]) => [path, text === null ? null : { text }]),
    );

  /** One transaction. It gives the plan that landed, or nothing where the tick was idle. */
  async function turn(time: string | number, facts = []) {
    const now = new Date(time).toISOString();
    const holder = { kind: "run", id: 1, attempt: 1 };
    const runner = { nonce: "n", holder, takes: 9, accepts: () => true, shows: false, wakes: false };
    const texts = new Map();
    for (;;) {
      const snapshot = await read();
      const results = [...snapshot.state.jobs.keys()];
      const plan = decide({ ...snapshot, facts, texts, now, runner: { ...runner, results } });
      for (const [blob, bytes] of await repository.read(plan.unread)) texts.set(blob, `${bytes}`);
      if (plan.unread.length > 0) continue;
      const changes = [...(await planFiles(snapshot, plan))].map(([path, change]) => [`projects/${path}`, change]);
      if (changes.length === 0) return undefined;
      if (await commit(snapshot.commit, changes)) return plan;
    }
  }

  /** Ends every running job. */
  async function finishAll(time: string | number, ending = { kind: "finished", outcome: "done", summary: "Fine." }) {
    const running = [...(await read()).state.jobs.values()].filter(({ claim }) => claim);
    const rest = { kind: "job-ended", ending, cost: NOTHING_SPENT, turns: 1, steps: [] };
    return running.length === 0
      ? undefined
      : turn(
          time,
          running.map(({ id, claim }) => ({ ...rest, job: id, nonce: claim.nonce })),
        );
  }

  await edit({ "forgeline.yml": settings, "bots/forge-chat.md": BOT, "bots/workflows/ask.yaml": WORKFLOW, ...files });
  return { read, edit, turn, finishAll };
}

export const fired = (plan) => plan?.scheduled.filter(({ kind }) => kind === "fire") ?? [];

/** Sets a schedule's next slot back, as if time had passed. */
export function makeDue(cli, id: string) {
  const path = `projects/_forgeline/schedules/${id}.md`;
  cli.commit({ [path]: cli.read(path).replace(/^next: .*/m, "next: 2026-01-01T00:00:00Z") });
}
