import type { Board, BoardGate } from "../board.ts";
import { Badge, CommandLine, Fold, Text, WebLink, When } from "./parts.tsx";
import { linkTo } from "./place.ts";

export function GateCard({ gate, board }: { gate: BoardGate; board: Board }) {
  const { title, reason, created, summary, reports, files, url, commands } = gate;
  const project = board.projects.find(({ id }) => id === gate.project);
  const word = reason === "approval" || reason === "question" ? reason : "blocked";
  return (
    <li class="padded gate" data-tone={word}>
      <div class="line">
        <h3 class="grow">{title}</h3> <Badge word={word} />
      </div>
      <div class="muted">
        {project ? <a href={linkTo("projects", project.id)}>{project.title}</a> : gate.id} · asked{" "}
        <When time={created} />
      </div>
      <Text>{summary.replaceAll("**", "")}</Text>
      <div class="reports">
        {reports.map(({ name, text }) => (
          <Fold key={name} summary={name}>
            <pre>{text}</pre>
          </Fold>
        ))}
        {files.length > 0 && (
          <Fold summary="Changed files">
            <pre>{files.join("\n")}</pre>
          </Fold>
        )}
      </div>
      <WebLink url={url}>Answer on GitHub</WebLink>
      {commands.map((line) => (
        <CommandLine key={line} line={line} />
      ))}
    </li>
  );
}
