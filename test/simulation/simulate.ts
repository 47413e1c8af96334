import { seededDice } from "./dice.ts";
import { createOracle } from "./oracle/oracle.ts";
import { AT_REST } from "./oracle/rest.ts";
import { DAY, HOUR, MINUTE, SECOND, virtualClock } from "./world/clock.ts";
import { memoryGitHub } from "./world/github.ts";
import { lookBack } from "./world/look-back.ts";
import { act } from "./world/people.ts";
import { memoryRemote } from "./world/remote.ts";
import { emit, runAction } from "./world/runs.ts";
import { rollScenario } from "./world/scenario.ts";
import type { Sim } from "./world/sim.ts";

const MOST_STEPS = 20_000;
const MOST_SWEEPS = 12;

export interface Outcome {
  violation?: { guarantee: string; detail: string };
  counts: Record<string, number>;
  story: string[];
  /** The rolls that made it eventful. */
  rolls: string[];
}

/** One world, from its first request until it is at rest. The same seed and rolls give the same story. */
export async function simulate(seed: number, only?: ReadonlySet<string>): Promise<Outcome> {
  const dice = seededDice(seed, only);
  const scenario = rollScenario(dice);
  const clock = virtualClock(scenario.start);
  const remote = memoryRemote();
  const counts: Outcome["counts"] = {};
  const story: [number, string][] = [];
  let violation: Outcome["violation"];
  let serial = 0;

  const count = (what: string) => {
    counts[what] = (counts[what] ?? 0) + 1;
  };
  const tell = (line: string) => void (violation || story.push([clock.now, line]));
  const violate = (guarantee: string, detail: string) => {
    violation ??= { guarantee, detail };
  };
  const github = memoryGitHub({
    remote,
    now: () => clock.now,
    lag: () => (sim.strikes("list lags", 15) ? dice.pick("lag", [10 * SECOND, 5 * MINUTE]) : 0),
    pullsAllowed: scenario.pullsAllowed,
    onDispatch: ({ job }) => emit(sim, { job: String(job) }),
  });
  const world = { clock, scenario, remote, github, count, tell };
  const sim: Sim = {
    ...world,
    dice,
    oracle: createOracle({ ...world, violate }),
    actsLeft: 0,
    isCalm: false,
    strikes(fault, percent, where) {
      if (sim.isCalm || !dice.chance(fault, percent)) return false;
      count(fault);
      tell(where ? `${where}: ${fault}` : fault);
      return true;
    },
    interrupt: () => clock.after(0, () => act(sim)),
    sweep: () => runAction(sim, {}),
    unique: (prefix) => `${prefix}${++serial}x`,
  };

  let steps = 0;
  async function runOn(): Promise<void> {
    while (!violation && (await clock.step())) if (++steps > MOST_STEPS) violate(AT_REST, "the runs never stop");
  }

  tell(`The workflow is ${scenario.workflows.project?.map(({ id }) => id).join(", ")}. ${scenario.files[0]?.[1]}`);
  await remote.push("main", "Start", scenario.files);
  github.as("alice").openIssue({ title: "Results" });
  for (const slot of scenario.schedule?.slots ?? []) clock.after(slot - clock.now, () => emit(sim, {}));
  const live = async (isFirst = false) => {
    await act(sim, isFirst);
    if (sim.actsLeft > 0) clock.after(dice.pick("pause", [8 * MINUTE, 3 * MINUTE, 70 * SECOND, 2 * SECOND]), live);
  };
  async function liveUntilRest(wait: number, acts: number): Promise<void> {
    Object.assign(sim, { actsLeft: acts, isCalm: false });
    clock.after(wait, () => live(true));
    await runOn();

    tell("Faults stop.");
    sim.isCalm = true;
    // An hour outlasts every claim and every stamp, so a sweep that then changes nothing will never have anything to do.
    const activity = () => JSON.stringify([...remote.tips.values(), github.threads.length]);
    for (let sweeps = 0, before = ""; before !== activity() && !violation; sweeps++) {
      if (sweeps === MOST_SWEEPS) violate(AT_REST, "every sweep finds more to do");
      before = activity();
      clock.after(HOUR, sim.sweep);
      await runOn();
    }
  }
  await liveUntilRest(0, scenario.acts);
  if (scenario.laterActs > 0) {
    tell("A month goes by.");
    // The shorter wait ends while projects come due one by one.
    const due = scenario.start + 30 * DAY - clock.now;
    await liveUntilRest(due + dice.pick("month", [DAY, DAY, 5 * MINUTE]), scenario.laterActs);
    lookBack(sim);
    await runOn();
  }
  sim.oracle.atRest();

  return {
    violation,
    counts,
    get story() {
      return story.map(([time, line]) => `${new Date(time).toISOString().slice(11, 21)} ${line}`);
    },
    get rolls() {
      return dice.eventful();
    },
  };
}
