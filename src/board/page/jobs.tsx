import { useState } from "preact/hooks";
import { JOB_STATUSES } from "../../core/records/job.ts";
import { briefSpend, describeSpend } from "../../core/spend.ts";
import { spanBetween } from "../../core/time-span.ts";
import { titleOf } from "../../core/title.ts";
import type { Board, BoardJob } from "../board.ts";
import { Badge, count, Empty, Fold, matching, Rows, Search, Text, WebLink, When } from "./parts.tsx";
import { linkTo } from "./place.ts";

export function Jobs({ board: { jobs }, item }: { board: Board; item?: string }) {
  const [query, setQuery] = useState(item ?? "");
  const [status, setStatus] = useState("");
  const found = matching(
    jobs.filter((job) => !status || job.status === status),
    query,
    ({ id, project, bot, message, result, error }) => [id, project, bot, message, result, error],
  );
  return (
    <>
      <div class="filters">
        <Search label="Search jobs" value={query} onInput={setQuery} />
        <select aria-label="Status" value={status} onChange={(event) => setStatus(event.currentTarget.value)}>
          <option value="">Any status</option>
          {JOB_STATUSES.map((word) => (
            <option key={word}>{word}</option>
          ))}
        </select>
        <output class="muted">
          {count(found.length)} of the newest {count(jobs.length)}
        </output>
      </div>
      <section class="panel" aria-label="Jobs">
        {found.length === 0 && <Empty>{jobs.length > 0 ? "No job matches." : "No job has run yet."}</Empty>}
        <Rows items={found} first={50} row={(job) => <JobRow key={job.id} job={job} />} />
      </section>
    </>
  );
}

export function JobRow({ job }: { job: BoardJob }) {
  const { id, status, bot, project, queued, started, ended, cost, steps, message, result, error } = job;
  const gist = job.waits_for ? `waits for a ${job.waits_for}` : titleOf(error || result || message || "", 160);
  const facts = [
    job.cause,
    job.model,
    job.parent && `spawned by ${job.parent}`,
    job.attempt > 1 && `attempt ${job.attempt}`,
    started && ended && `${spanBetween(started, ended)}, ${job.turns} turns`,
    ended && describeSpend(cost),
  ];
  const summary = (
    <span class="grow">
      <span class="line">
        <strong class="clip">{id}</strong> <span class="muted grow clip">{bot ?? "command"}</span>{" "}
        <Badge word={status} />
      </span>
      <span class="line muted">
        <span class="grow clip">{gist}</span>
        <span>
          {ended ? `${briefSpend(cost)} · ` : started ? "started " : "queued "}
          <When time={ended ?? started ?? queued} />
        </span>
      </span>
    </span>
  );
  return (
    <li>
      <Fold summary={summary}>
        <div class="muted">
          {project && (
            <>
              <a href={linkTo("projects", project)}>{project}</a> ·{" "}
            </>
          )}
          {facts.filter(Boolean).join(" · ")}
        </div>
        <Text>{message}</Text>
        {steps.length > 0 && (
          <ol class="steps" aria-label="Steps">
            {steps.map((step, index) => (
              <li key={index}>{step}</li>
            ))}
          </ol>
        )}
        {status === "running" && <div class="muted">Its steps are recorded when it ends.</div>}
        <Text>{result}</Text>
        {error && <p class="text error">{error}</p>}
        <WebLink url={job.run_url}>Open the run</WebLink>
      </Fold>
    </li>
  );
}
