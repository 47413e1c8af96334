import type { ComponentChildren } from "preact";
import { describeProblem } from "../../core/problem.ts";
import { isLive } from "../../core/records/job.ts";
import { hasEnded } from "../../core/records/project.ts";
import { todoKey } from "../../core/records/todo.ts";
import { briefSpend, dollars } from "../../core/spend.ts";
import type { Board } from "../board.ts";
import { DailyBars } from "./cost.tsx";
import { GateCard } from "./gate.tsx";
import { JobRow } from "./jobs.tsx";
import { Badge, CommandLine, count, Empty, Meter, Panel, Rows, Text } from "./parts.tsx";
import { ProjectRow } from "./projects.tsx";
import { TodoCard } from "./todos.tsx";

export function Overview({ board }: { board: Board }) {
  const { gates, stuck, today, problems, projects } = board;
  const keys = new Set(board.yours);
  const yours = board.todos.filter((todo) => keys.has(todoKey(todo)));
  const live = board.jobs.filter(isLive);
  const running = live.filter(({ status }) => status === "running").length;
  const waiting = gates.length + yours.length;
  return (
    <>
      {board.paused && (
        <div class="banner" data-tone="waiting">
          <strong>The squad is paused.</strong> No new job starts.
          <CommandLine line={board.next[0] ?? ""} />
        </div>
      )}
      <div class="tiles">
        <Tile name="Needs you" value={count(waiting)} tone={waiting > 0 ? "waiting" : undefined}>
          {several(gates.length, "gate")}, {several(yours.length, "todo")}
        </Tile>
        <Tile name="Running" value={count(running)} tone={running > 0 ? "running" : undefined}>
          {count(live.length - running)} queued or waiting
        </Tile>
        <Tile name="Stuck" value={count(stuck.length)} tone={stuck.length > 0 ? "blocked" : undefined}>
          {several(problems.length, "problem")} in files
        </Tile>
        <Tile name="Spent today" value={briefSpend(today.cost)}>
          <Meter part={today.cost.usd} whole={today.budget} /> of {dollars(today.budget)}
        </Tile>
      </div>
      <div class="halves">
        <div class="stack">
          <Panel title="Needs you">
            {waiting === 0 && (
              <div class="empty">
                Nothing waits for you.
                {!board.paused && running === 0 && <CommandLine line={board.next[0] ?? ""} />}
              </div>
            )}
            <Rows items={gates} first={10} row={(gate) => <GateCard key={gate.id} gate={gate} board={board} />} />
            <Rows items={yours} first={4} row={(todo) => <TodoCard key={todoKey(todo)} todo={todo} />} />
          </Panel>
          {stuck.length > 0 && (
            <Panel title="Stuck">
              <Rows
                items={stuck}
                first={5}
                row={({ kind, id, why, command }) => (
                  <li key={`${kind} ${id}`} class="padded">
                    <div class="line">
                      <strong class="grow">{id}</strong> <Badge word={kind} />
                    </div>
                    <Text>{why}</Text>
                    {command && <CommandLine line={command} />}
                  </li>
                )}
              />
            </Panel>
          )}
          {problems.length > 0 && (
            <Panel title="Problems in files">
              <Rows
                items={problems}
                first={5}
                row={(problem) => <li class="padded text">{describeProblem(problem)}</li>}
              />
            </Panel>
          )}
        </div>
        <div class="stack">
          <Panel title="Projects" aside={`${count(projects.filter((each) => !hasEnded(each)).length)} live`}>
            {projects.length === 0 && <Empty>There is no project yet.</Empty>}
            <Rows items={projects} first={6} row={(project) => <ProjectRow key={project.id} project={project} />} />
          </Panel>
          <Panel title={live.length > 0 ? "Running and queued" : "Latest jobs"}>
            {board.jobs.length === 0 && <Empty>No job has run yet.</Empty>}
            <Rows
              items={live.length > 0 ? live : board.jobs.slice(0, 3)}
              first={6}
              row={(job) => <JobRow key={job.id} job={job} />}
            />
          </Panel>
          <DailyBars days={board.cost.days} />
        </div>
      </div>
    </>
  );
}

function several(n: number, noun: string): string {
  return `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
}

function Tile({
  name,
  value,
  tone,
  children,
}: {
  name: string;
  value: string;
  tone?: string;
  children: ComponentChildren;
}) {
  return (
    <div class="tile" data-tone={tone}>
      <span class="muted">{name}</span>
      <strong>{value}</strong>
      <span class="muted line">{children}</span>
    </div>
  );
}
