import { useState } from "preact/hooks";
import { hasEnded } from "../../core/records/project.ts";
import { numbered } from "../../core/records.ts";
import { briefSpend, describeSpend, dollars } from "../../core/spend.ts";
import type { Board, BoardProject, GraphNode } from "../board.ts";
import { GateCard } from "./gate.tsx";
import { WorkflowGraph } from "./graph.tsx";
import { Badge, Empty, matching, Panel, Rows, Search, Text, WebLink, When } from "./parts.tsx";
import { linkTo } from "./place.ts";

export function Projects({ board, item }: { board: Board; item?: string }) {
  const [query, setQuery] = useState("");
  const chosen = board.projects.find(({ id }) => id === (item ?? id));
  const found = matching(board.projects, query, ({ id, title, status, phase }) => [id, title, status, phase]);
  if (board.projects.length === 0) return <Empty>There is no project yet.</Empty>;
  return (
    <div class={item === undefined ? "projects" : "projects chosen"}>
      <section class="panel" aria-label="Projects">
        <header>
          <Search label="Search projects" value={query} onInput={setQuery} />
        </header>
        {found.length === 0 && <Empty>No project matches.</Empty>}
        <Rows
          items={found}
          first={12}
          row={(project) => <ProjectRow key={project.id} project={project} isChosen={project === chosen} />}
        />
      </section>
      {chosen ? (
        <ProjectPage key={chosen.id} project={chosen} board={board} />
      ) : (
        <Empty>There is no project "{item}".</Empty>
      )}
    </div>
  );
}

export function ProjectRow({ project, isChosen }: { project: BoardProject; isChosen?: boolean }) {
  const { id, title, status, phase, behind, ahead, cost } = project;
  return (
    <li>
      <a class="padded project" href={linkTo("projects", id)} aria-current={isChosen || undefined} data-tone={status}>
        <span class="line">
          <strong class="grow clip">{title}</strong> <Badge word={status} />
        </span>
        <span class="strip" aria-hidden="true">
          {behind.map((node) => (
            <i key={node} class="behind" title={node} />
          ))}
          <i class="here" title={phase} />
          {ahead.map((node) => (
            <i key={node} title={node} />
          ))}
        </span>
        <span class="line muted">
          <span class="grow clip">
            {id}
            {project.mode && " · step mode"}
            {status !== "done" && ` · at ${phase}`}
          </span>
          {briefSpend(cost)}
        </span>
      </a>
    </li>
  );
}

function ProjectPage({ project, board }: { project: BoardProject; board: Board }) {
  const { id, title, status, goal, cost, budget, pull, trail, workflow } = project;
  const [picked, pick] = useState<string>();
  const graph = board.graphs[project.graph ?? -1];
  const node = graph?.nodes.find((each) => each.id === picked);
  const gates = board.gates.filter((gate) => gate.project === id);
  const visits = numbered(trail).filter((visit) => visit.node === (picked ?? visit.node));
  return (
    <article class="stack" aria-label={title}>
      <header>
        <div class="line">
          <h2 class="title">{title}</h2> <Badge word={status} />
        </div>
        <div class="muted">
          {id} · {describeSpend(cost)}
          {!hasEnded(project) && ` of ${dollars(budget)}`} · <a href={linkTo("jobs", id)}>its jobs</a> ·{" "}
          <a href={linkTo("todos", id)}>its todos</a>
        </div>
      </header>
      <div class="journey">
        <Panel title="Workflow" aside={workflow}>
          {graph ? (
            <WorkflowGraph
              graph={graph}
              project={project}
              picked={picked}
              onPick={(to) => pick(to === picked ? undefined : to)}
            />
          ) : (
            <Empty>The workflow is gone, or too large to draw. The project is at {project.phase}.</Empty>
          )}
        </Panel>
        <div class="stack">
          {node && <NodePanel node={node} worker={project.worker} />}
          {gates.length > 0 && (
            <Panel title="Needs you">
              <Rows items={gates} first={3} row={(gate) => <GateCard key={gate.id} gate={gate} board={board} />} />
            </Panel>
          )}
          <Panel title={picked ? `Visits to ${picked}` : "So far"} aside="newest first">
            {visits.length === 0 && <Empty>No visit yet.</Empty>}
            <Rows
              items={visits.reverse()}
              first={20}
              row={({ number, node, by, at, result, approved }) => (
                <li key={number} class="padded">
                  <div class="line">
                    <strong class="clip">{node}</strong> <span class="muted grow clip">{by}</span>
                    {approved && <Badge word="approved" />}
                    <span class="muted">
                      <When time={at} />
                    </span>
                  </div>
                  <Text>{result}</Text>
                </li>
              )}
            />
          </Panel>
          <Panel title="Goal">
            <div class="padded">
              <Text>{goal}</Text>
              <WebLink url={pull}>Open the pull request</WebLink>
            </div>
          </Panel>
        </div>
      </div>
    </article>
  );
}

function NodePanel({ node: { id, kind, actor, task, exits }, worker }: { node: GraphNode; worker?: string }) {
  return (
    <Panel title={id} aside={(kind === "task" && worker) || actor}>
      <div class="padded">
        <Text>{task || "The project ends here."}</Text>
        {exits.map(({ to, when }) => (
          <div key={`${to} ${when}`}>
            → <strong>{to}</strong> <span class="muted">{when}</span>
          </div>
        ))}
      </div>
    </Panel>
  );
}
