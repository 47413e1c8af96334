import { Failure } from "../../../src/core/failure.ts";
import { MINUTE } from "./clock.ts";
import type { Network } from "./remote.ts";
import type { Run, Sim } from "./sim.ts";

const WRITES = new Set(["push", "createIssue", "createPull", "edit", "comment", "editComment", "dispatch", "post"]);
const FAULTS = ["stall", "crash before", "crash after", "request lost", "answer lost"] as const;

/** A crashed process is one whose calls never return. Between two calls it does nothing that others could see. */
export function faultyNetwork(sim: Sim, run: Run, onCrash: (how: "ended" | "cancelled") => void): Network {
  const { clock, dice, scenario } = sim;
  const never = () => new Promise<never>(() => {});
  const crash = () => {
    run.status = "crashed";
    onCrash(dice.chance("cancelled", 15) ? "cancelled" : "ended");
    return never();
  };

  return async (name, effect) => {
    const isWrite = WRITES.has(name);
    const isStruck = !sim.isCalm && dice.chance(`fault in ${name}`, scenario.roughness * (isWrite ? 2 : 0.5));
    const fault = isStruck ? dice.pick("fault", FAULTS) : undefined;
    if (fault) {
      sim.count(`${fault}: ${name === "push" ? "a push" : isWrite ? "a write to a service" : "a read"}`);
      sim.tell(`${run.name}: ${fault} ${name}`);
    }
    run.wasStalled ||= fault === "stall";
    if (isWrite && dice.chance("worst moment", 5)) sim.interrupt();
    await clock.sleep(
      fault === "stall" ? dice.pick("stall", [3, 12, 45]) * MINUTE : 100 + 300 * dice.roll("latency", 4),
    );

    const lose = () => {
      run.wasHurt = true;
      return new Failure(`There was no answer to ${name}.`);
    };
    if (run.status === "crashed") return never();
    if (fault === "crash before") return crash();
    if (fault === "request lost") throw lose();
    const answer = await effect();
    if (fault === "crash after") return crash();
    if (fault === "answer lost") throw lose();
    if (name === "push" && (answer as { kind: string }).kind === "raced") sim.count("pushes that lost a race");
    return answer;
  };
}
