import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import * as v from "valibot";
import { DAY } from "../core/deadlines.ts";
import { Failure } from "../core/failure.ts";
import { standingOfJob } from "../core/jobs/standing.ts";
import type { Job } from "../core/records.ts";
import { botNamed } from "../engine/operations/look-up.ts";
import { findJob, jobNamed, listJobs } from "../engine/operations/read-jobs.ts";
import { checkMessage, spawn } from "../engine/operations/spawn.ts";
import { abortJob } from "../engine/operations/steer.ts";
import { gateView, jobView } from "../engine/views.ts";
import { duration } from "../files/scalars.ts";
import type { Snapshot } from "../store/snapshot.ts";
import type { Served } from "./context.ts";
import { readRun } from "./read-run.ts";

const BY = "the HTTP API";
/** Many clients give up on an answer after five minutes, Node's own among them. */
const SYNC_WAIT = "4m";

export function jobRoutes({ ticker, stopping, stopped }: Served): Hono {
  const { runtime } = ticker;

  /** Finding a finished job means listing the archive, and clients poll. */
  const found = new WeakMap<Snapshot, Map<string, Job>>();

  async function find(snapshot: Snapshot, id: string): Promise<Job | undefined> {
    const jobs = found.get(snapshot) ?? new Map<string, Job>();
    const job = jobs.get(id) ?? (await findJob(runtime, snapshot, id));
    if (job) found.set(snapshot, jobs.set(id, job));
    return job;
  }

  async function describe(snapshot: Snapshot, id: string) {
    const job = (await find(snapshot, id)) ?? (await jobNamed(runtime, snapshot, id));
    const standing = standingOfJob(snapshot.state, job);
    const gates = standing.kind === "held" ? standing.gates.map(gateView) : undefined;
    const summary = `${id} ${standing.why}.`;
    return { ok: true, jobId: id, status: job.status, standing: standing.kind, summary, gates, job: jobView(job) };
  }

  /** The job once it has ended or needs a person, or as it stands when the time is up. */
  async function awaited(c: Context, first: Snapshot, id: string, waitMs: number) {
    let answer = await describe(first, id);
    if (waitMs === 0) return answer;
    const over = new AbortController();
    const end = () => over.abort();
    const timer = setTimeout(end, Math.min(waitMs, DAY));
    for (const signal of [stopped, c.req.raw.signal]) signal.addEventListener("abort", end, { signal: over.signal });
    try {
      for (let seen = first; answer.standing === "working" && !over.signal.aborted && !stopped.aborted;) {
        if (seen === ticker.latest()) await ticker.nextTick(over.signal);
        seen = ticker.latest();
        answer = await describe(seen, id);
      }
      return answer;
    } finally {
      clearTimeout(timer);
      end();
    }
  }

  /** A job that another machine has just queued is only a tick away. */
  async function snapshotWith(id: string): Promise<Snapshot> {
    const latest = ticker.latest();
    if (await find(latest, id)) return latest;
    const { snapshot } = await ticker.catchUp();
    await refusing(404, () => jobNamed(runtime, snapshot, id));
    return snapshot;
  }

  return new Hono()
    .post("/run", async (c) => {
      const { mode, ...request } = await refusing(400, () => readRun(c.req));
      const waitMs = waitIn(c, mode === "sync" ? SYNC_WAIT : undefined);
      if (stopping.aborted) throw new HTTPException(503, { message: "The server is stopping, and takes no new job." });
      await refusing(400, () => checkMessage(request.message));
      const known = ticker.latest().definitions.bots.has(request.bot);
      const definitions = known ? ticker.latest() : (await ticker.catchUp()).snapshot;
      await refusing(400, () => botNamed(definitions, request.bot));

      let id = "";
      const { snapshot } = await ticker.turn(async (runtime) => {
        const { job = "", outcome } = await spawn(runtime, { ...request, by: BY });
        id = job;
        return outcome;
      });
      const answer = await awaited(c, snapshot, id, waitMs);
      const hasEnded = answer.standing === "done" || answer.standing === "failed";
      return c.json(answer, hasEnded ? 200 : 202, { location: `/orchestrator/jobs/${encodeURIComponent(id)}` });
    })
    .get("/jobs", async (c) => {
      const { project, limit = "20" } = c.req.query();
      if (!/^\d{1,3}$/.test(limit)) throw new HTTPException(400, { message: "limit must be from 0 to 999." });
      const jobs = await listJobs(runtime, ticker.latest(), { project, most: Number(limit) });
      return c.json({ ok: true, jobs: jobs.map(jobView) });
    })
    .get("/jobs/:id", async (c) => {
      const [id, waitMs] = [c.req.param("id"), waitIn(c)];
      return c.json(await awaited(c, await snapshotWith(id), id, waitMs));
    })
    .post("/jobs/:id/abort", async (c) => {
      const id = c.req.param("id");
      await snapshotWith(id);
      const { snapshot } = await ticker.turn((runtime) => abortJob(runtime, id, BY));
      return c.json(await describe(snapshot, id));
    });
}

function waitIn(c: Context, otherwise?: string): number {
  const asked = c.req.query("wait") ?? otherwise;
  if (asked === undefined) return 0;
  const wait = v.safeParse(duration, asked);
  if (!wait.success) throw new HTTPException(400, { message: `wait ${wait.issues[0].message}` });
  return wait.output;
}

/** What `check` objects to is the caller's fault. Any other failure is the server's. */
async function refusing<T>(status: 400 | 404, check: () => T | Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    throw error instanceof Failure ? new HTTPException(status, { message: error.message }) : error;
  }
}
