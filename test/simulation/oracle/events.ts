import type { Case, Push } from "./case.ts";
import { bodyOf, keyOf, projectsIn } from "./read-files.ts";

const ONCE = "an event starts its workflow once";
const LONGEST_CHAIN = 5;
const VERBS: Record<string, string> = { finished: "finished", cancelled: "was cancelled", blocked: "got blocked" };

/** Holds the projects that a push starts against the events in that push. */
export function checkEvents({ scenario: { follower }, count, violate }: Case) {
  return {
    pushed({ before, after, paths }: Push): void {
      if (!follower) return;
      const keyIn = (id: string, key: string) => keyOf(after.get(`projects/${id}/project.md`), key);
      const chainOf = (id: string) => Number(keyOf(after.get(`projects/${id}/_progress.md`), "chain") ?? 0);
      const events: string[] = [];
      const started: string[] = [];
      const happened = (id: string, event: string) => {
        const isHeard =
          follower.events.includes(event) && follower.sources.includes(keyIn(id, "workflow") ?? "project");
        if (isHeard && !(event === "cancelled" && chainOf(id) > LONGEST_CHAIN)) events.push(`${id} ${VERBS[event]}`);
      };
      for (const path of paths) {
        const [old, text] = [before.get(path), after.get(path)];
        const isNewGate = !old && path.startsWith("projects/_forgeline/gates/") && keyOf(text, "project");
        if (isNewGate && !/^(approval|chain)$/.test(keyOf(text, "reason") ?? ""))
          happened(keyOf(text, "project") ?? "", "blocked");
        const id = /^projects\/([^/]+)\/_progress\.md$/.exec(path)?.[1];
        if (!id || !text) continue;
        if (keyOf(text, "ended") && keyOf(text, "ended") !== keyOf(old, "ended"))
          happened(id, keyOf(text, "status") === "done" ? "finished" : "cancelled");
        if (old || keyIn(id, "workflow") !== "follow") continue;
        started.push(/^Flow after (.*)/.exec(bodyOf(after.get(`projects/${id}/project.md`)))?.[1] ?? id);
        count("projects started by an event");
        if (chainOf(id) > LONGEST_CHAIN && keyIn(id, "status") !== "blocked") violate(ONCE, `${id} ends no chain`);
      }

      for (const cause of started) {
        if (!events.includes(cause)) violate(ONCE, `a project started although nothing new says that ${cause}`);
        events.splice(events.indexOf(cause), 1);
      }
      if (started.length + events.length === 0) return;
      const open = projectsIn(after).filter(
        (id) => keyIn(id, "workflow") === "follow" && !/done|cancelled/.test(keyIn(id, "status") ?? ""),
      );
      if (events.length > 0 && !(follower.single && open.length > 0)) violate(ONCE, `nothing started as ${events[0]}`);
      // Nothing says which workflow a broken project has.
      const whole = open.filter((id) => !keyIn(id, "oops"));
      if (follower.single && started.length > 0 && whole.length > 1) violate(ONCE, `${open} are open at once`);
    },
  };
}
