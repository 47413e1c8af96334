import type { Fact } from "../../../src/core/facts.ts";
import { Failure } from "../../../src/core/failure.ts";
import { spawnRequest } from "../../../src/engine/operations/spawn.ts";
import { projectRequest } from "../../../src/engine/operations/start-project.ts";
import type { Runtime, Surroundings } from "../../../src/engine/runtime.ts";
import { tick } from "../../../src/engine/tick.ts";
import { realWorld } from "../../../src/engine/world/real-world.ts";
import { snapshotReader } from "../../../src/store/snapshot.ts";
import { scriptedWork } from "./bots.ts";
import { MINUTE, SECOND } from "./clock.ts";
import { faultyNetwork } from "./network.ts";
import type { Run, Sim } from "./sim.ts";
import { posters } from "./slack.ts";
import { memoryWorkspaces } from "./workspaces.ts";

export interface Event {
  job?: string;
  thread?: number;
  /** Each is also its request's key, as a run's id is for all its attempts. */
  goal?: string;
  spawn?: string;
}

type Process = (runtime: Runtime, around: Surroundings, run: Run) => Promise<unknown>;

const NO_SECRETS = {
  values: [],
  mask: (text: string) => text,
  redact: async (text: string) => text,
  find: async () => [],
};

/** GitHub may drop an event, deliver it twice, or deliver it after later ones. */
export function emit(sim: Sim, event: Event): void {
  // A request that no run has seen was never accepted, so dropping it would show nothing.
  const mayDrop = !event.goal && !event.spawn;
  if (mayDrop && sim.strikes("event dropped", 10)) return;
  for (let left = sim.strikes("event repeated", 12) ? 2 : 1; left > 0; left--) {
    const delay = sim.strikes("event delayed", 10) ? (1 + sim.dice.roll("delay", 20)) * MINUTE : 0;
    sim.clock.after(delay + sim.dice.roll("queue", 4) * SECOND, () => runAction(sim, event));
  }
}

/** What `src/action/main.ts` does with an event. */
export function runAction(sim: Sim, { job, thread, goal, spawn }: Event): void {
  start(sim, { isAction: true, takes: "one", job, thread }, async (runtime) => {
    const snapshot = await runtime.read({ fetch: true });
    const facts: Fact[] = goal ? [projectRequest(snapshot, { key: goal, goal, by: "@alice" })] : [];
    if (spawn) {
      const request = { key: spawn, bot: "project-worker", message: spawn, by: "@alice" };
      facts.push(...(await spawnRequest(runtime, snapshot, request)).facts);
    }
    const { failures } = await tick(runtime, { snapshot, facts, observe: true });
    for (const failure of failures) sim.oracle.failed(failure);
    if (goal) sim.oracle.accepted("project", goal);
    if (spawn) sim.oracle.accepted("job", spawn);
  });
}

export function runCommand(sim: Sim, takes: "none" | "all", process: Process): void {
  start(sim, { isAction: false, takes }, process);
}

function start(sim: Sim, how: Event & { isAction: boolean; takes: Runtime["runner"]["takes"] }, process: Process) {
  const { clock, dice, github, oracle } = sim;
  const name = sim.unique("run");
  const id = Number(name.slice("run".length, -1));
  const skew = sim.strikes("clock skewed", 15, name) ? (dice.roll("skew", 9) - 4.5) * MINUTE : 0;
  const run: Run = { name, started: clock.now, skew, status: "alive", wasHurt: false, wasStalled: false };
  const network = faultyNetwork(sim, run, (ending) => github.runs.set(id, ending));
  const repository = sim.remote.clone(network, (updates) => {
    oracle.pushed(run, updates);
    // A push with a person's token starts the workflow.
    if (!how.isAction && sim.scenario.stateBranch === "main" && how.takes === "none") emit(sim, {});
  });
  const forge = github.forge(network);
  // Two messages may have the same text, so the oracle is told which one is being sent.
  let message = "";
  posters.set(name, (text) => network("post", () => oracle.posted(run, message, text)));
  const around: Surroundings = {
    repository,
    read: snapshotReader(repository),
    filter: NO_SECRETS,
    now: () => clock.iso(skew),
    signal: new AbortController().signal,
    onProgress() {},
    env: { SLACK_BOT_TOKEN: name },
    workspaces: async () => memoryWorkspaces(sim, repository),
    machine: () => Promise.reject(new TypeError("The simulation has no machine.")),
    forge: oracle.watch(run, forge),
    onGitHub: true,
    thread: how.thread,
    stoppedAs: "cancelled",
  };
  const world = realWorld(around);
  const runtime: Runtime = {
    ...around,
    world: {
      ...world,
      act(effect, snapshot) {
        if (effect.kind === "send-message") message = effect.message;
        return world.act(effect, snapshot);
      },
      work: scriptedWork(sim, run, repository),
    },
    runner: {
      nonce: name,
      holder: how.isAction ? { kind: "run", id, attempt: 1 } : { kind: "process", host: "laptop", pid: id },
      takes: how.takes,
      prefers: how.job,
      shows: true,
      reaches: () => true,
      wakes: how.isAction,
    },
  };

  sim.count(how.isAction ? "runs of the Action" : "commands in a terminal");
  sim.tell(`${name} starts${how.job ? ` for ${how.job}` : ""}${how.isAction ? "" : " in a terminal"}`);
  github.runs.set(id, "alive");
  oracle.started(run);
  process(runtime, around, run)
    .catch((error) => {
      if (error instanceof Failure) sim.tell(`${name} fails: ${error.message}`);
      else oracle.violate("the product throws only its own failures", error.stack);
    })
    .finally(() => {
      if (run.status === "crashed") return;
      run.status = "ended";
      github.runs.set(id, "ended");
      oracle.ended(run);
    });
}
