import { EXIT } from "../../core/failure.ts";
import { type Standing, standingOfJob } from "../../core/jobs/standing.ts";
import { isLive, type Job } from "../../core/records.ts";
import { gateView, jobView } from "../../engine/views.ts";
import type { Reply } from "../command.ts";
import type { Copy } from "../open/copy.ts";
import { describeGates } from "./gates.ts";
import { approveCommand } from "./next-commands.ts";

const EXITS = { done: EXIT.done, failed: EXIT.failed, refused: EXIT.refused, held: EXIT.held, working: EXIT.timedOut };

type Place = Pick<Copy, "checkout" | "snapshot"> & { flags: string };

/** What `wait` and `spawn --sync` end with. */
export async function describeStanding(
  id: string,
  standing: Standing,
  { checkout, snapshot, flags }: Place,
): Promise<Reply> {
  const said = `${id} ${standing.why}.`;
  if (standing.kind === "done") return { text: said, data: { gates: [] } };
  const gates = standing.kind === "held" ? standing.gates : [];

  return {
    text: await describeGates(gates, checkout, snapshot),
    data: { gates: gates.map(gateView) },
    exit: EXITS[standing.kind],
    error: said,
    suggested: gates.filter(({ offer, url }) => !(offer && url)).map((gate) => approveCommand(gate, flags)),
  };
}

/** Standard output is the job's result and nothing else, so that it can be piped. */
export async function describeJobEnd(job: Job, place: Place): Promise<Reply> {
  const reply = await describeStanding(job.id, standingOfJob(place.snapshot.state, job), place);
  return {
    ...reply,
    text: isLive(job) ? reply.text : job.result,
    data: { ...reply.data, job: jobView(job) },
    error: reply.error && [reply.error, !isLive(job) && job.error].filter(Boolean).join(" "),
  };
}
