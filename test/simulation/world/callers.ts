import { EXIT, Failure } from "../../../src/core/failure.ts";
import { advanceRun, openRun, restartRun } from "../../../src/engine/operations/steps.ts";
import { keyOf, projectsIn } from "../oracle/read-files.ts";
import { MINUTE, SECOND } from "./clock.ts";
import { runCommand } from "./runs.ts";
import type { Sim } from "./sim.ts";

/** No such folder exists, so only the repository's own workflows are found. */
const CALLER = { by: "@alice", place: { cwd: "/simulated", root: "/simulated" } };

/** A person's agents start a run in step mode, and come back a few times to move it on. */
export function driveRun(sim: Sim): void {
  const { clock, dice } = sim;
  for (let left = dice.pick("starters", [1, 1, 2]); left > 0; left--) {
    const goal = sim.unique("goal");
    runCommand(sim, "none", async (runtime) => {
      const { moved } = await openRun(runtime, { ...CALLER, key: goal, name: "project" }, goal);
      if (moved) sim.oracle.accepted("project", goal);
    });
  }
  const comeBack = (left: number) =>
    clock.after(dice.pick("caller's pause", [MINUTE, 4 * MINUTE, 3 * SECOND]), () => {
      callOnRun(sim);
      if (left > 0) comeBack(left - 1);
    });
  comeBack(2 + dice.roll("calls", 3));
}

/** Up to three callers have each done the current node's task, and all say so. */
function callOnRun(sim: Sim): void {
  const { dice, oracle, scenario } = sim;
  const tree = sim.remote.tree(scenario.stateBranch);
  const keyIn = (id: string | undefined, key: string) => keyOf(tree.get(`projects/${id}/project.md`), key);
  const name = projectsIn(tree).findLast((id) => keyIn(id, "mode") === "step");
  if (!name) return;
  if (sim.strikes("caller resets its run", 8))
    runCommand(sim, "none", (runtime) => restartRun(runtime, { ...CALLER, key: sim.unique("reset"), name }));
  const node = scenario.workflows.project?.find(({ id }) => id === keyIn(name, "phase"));
  // Now and then a caller tries its luck at a gate.
  if (!node || (keyIn(name, "status") !== "active" && !sim.strikes("caller will not wait", 25))) return;

  const size = dice.pick("callers", [1, 2, 3]);
  const race = oracle.race(name, node.id, size);
  for (let left = size; left > 0; left--) {
    const result = sim.unique("step");
    const branch = node.kind === "judge" || node.kind === "test" ? dice.pick("caller's branch", [1, 1, 2]) : undefined;
    runCommand(sim, "none", async (runtime, _around, run) => {
      sim.tell(`${run.name} advances ${name} from ${node.id}: ${result}`);
      const step = { result, branch, fromNode: node.id, since: runtime.now() };
      try {
        const { moved } = await advanceRun(runtime, { ...CALLER, key: result, name }, step);
        race.told(run, result, moved);
      } catch (error) {
        if (error instanceof Failure && error.exit === EXIT.conflict) race.told(run, result, false);
        throw error;
      }
    });
  }
}
