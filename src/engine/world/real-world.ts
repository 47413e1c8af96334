import type { Fact, ThreadSeen } from "../../core/facts.ts";
import type { Effect } from "../../core/plan.ts";
import type { Gate } from "../../core/records.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Surroundings, World } from "../runtime.ts";
import { observe } from "./observe.ts";

/** Most ticks are idle, so what acts and works is loaded when it is first needed. */
export function realWorld(around: Surroundings): World {
  return {
    tracer: around.tracer,
    observe: (snapshot) => observe(around, snapshot),
    act: (effect, snapshot) => act(around, effect, snapshot),
    work: async (job, snapshot, submit) =>
      (await import("../jobs/work-job.ts")).workJob({ around, job, snapshot, submit }),
    rescue: async (result, how) => (await import("../jobs/rescue-work.ts")).rescueWork(around, result, how),
  };
}

async function act(around: Surroundings, effect: Effect, snapshot: Snapshot): Promise<Fact[]> {
  const { forge, repository, filter } = around;
  switch (effect.kind) {
    case "show-gate": {
      const gate = snapshot.state.gates.get(effect.gate);
      if (!gate || !forge) return [];
      const { showGate } = await import("../../github/gates/show-gate.ts");
      const stage = { forge, snapshot, defaultBranch: repository.defaultBranch };
      const thread = await showGate(gate, { ...stage, retry: effect.retry, redact: filter.redact });
      return flag(around, gate, thread, snapshot);
    }
    case "flag-gate": {
      const gate = snapshot.state.gates.get(effect.gate);
      return gate ? flag(around, gate, effect.thread, snapshot) : [];
    }
    case "send-notice": {
      const notice = snapshot.state.notices.get(effect.notice);
      if (!notice || !forge) return [];
      const thread = await (await import("../../github/send-notice.ts")).sendNotice(forge, notice, effect.retry);
      const sent: Fact = { kind: "notice-sent", id: notice.id };
      return thread === "lost" ? [sent, { kind: "thread-lost", number: notice.thread }] : [sent];
    }
    case "send-message":
      return (await import("./send-message.ts")).sendMessage(around, effect, snapshot);
    case "offer":
      return [await (await import("./make-offer.ts")).makeOffer(around, effect, snapshot)];
    case "wake":
      await forge?.dispatch({ job: effect.job });
      return [];
    case "delete-branch":
      // It went in the same push as the state.
      return [];
  }
}

/** An assignment is how a person hears of a gate, so a gate counts as shown only after it. */
async function flag(
  around: Surroundings,
  gate: Gate,
  thread: ThreadSeen["thread"],
  snapshot: Snapshot,
): Promise<Fact[]> {
  if (!around.forge) return [];
  const warn = (text: string) => around.onProgress({ kind: "warning", text });
  const { flagGate } = await import("../../github/gates/flag-gate.ts");
  await flagGate(around.forge, { ...gate, [thread.kind]: thread.number }, snapshot, warn);
  return [{ kind: "thread-seen", marker: gate.marker, thread, isFlagged: true }];
}
