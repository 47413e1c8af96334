import type { Fact } from "../core/facts.ts";
import type { Effect } from "../core/plan.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { observe } from "./observe.ts";
import type { Surroundings, World } from "./runtime.ts";

/** Most ticks are idle, so what acts and works is loaded when it is first needed. */
export function realWorld(around: Surroundings): World {
  return {
    tracer: around.tracer,
    observe: (snapshot) => observe(around, snapshot),
    act: (effect, snapshot) => act(around, effect, snapshot),
    work: async (job, snapshot, submit) =>
      (await import("./jobs/work-job.ts")).workJob({ around, job, snapshot, submit }),
    rescue: async (result, how) => (await import("./jobs/rescue-work.ts")).rescueWork(around, result, how),
  };
}

async function act(around: Surroundings, effect: Effect, snapshot: Snapshot): Promise<Fact[]> {
  const { forge, repository, filter } = around;
  switch (effect.kind) {
    case "show-gate": {
      const gate = snapshot.state.gates.get(effect.gate);
      if (!gate || !forge) return [];
      const { showGate } = await import("../github/gates/show-gate.ts");
      const stage = { forge, snapshot, defaultBranch: repository.defaultBranch };
      const thread = await showGate(gate, { ...stage, retry: effect.retry, redact: filter.redact });
      return [{ kind: "thread-seen", marker: gate.marker, thread }];
    }
    case "flag-gate": {
      const gate = snapshot.state.gates.get(effect.gate);
      const warn = (text: string) => around.onProgress({ kind: "warning", text });
      if (gate && forge) await (await import("../github/gates/flag-gate.ts")).flagGate(forge, gate, snapshot, warn);
      return [];
    }
    case "send-notice": {
      const notice = snapshot.state.notices.get(effect.notice);
      if (!notice || !forge) return [];
      const thread = await (await import("../github/gates/send-notice.ts")).sendNotice(forge, notice, effect.retry);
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
      // The lease spares a branch that has gained commits since, and one that is already gone needs nothing.
      await repository.publish([{ branch: effect.branch, from: effect.head }]);
      return [];
  }
}
