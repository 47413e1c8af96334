import type { Board } from "../board.ts";
import { Badge, Empty, Panel, Rows, Text, When } from "./parts.tsx";

export function Schedules({ board: { schedules, at } }: { board: Board }) {
  return (
    <Panel title="Schedules">
      {schedules.length === 0 && <Empty>There is no schedule. Add one under "schedules" in forgeline.yml.</Empty>}
      <Rows
        items={schedules}
        first={50}
        row={({ id, cron, timezone, source, task, by, enabled, next, running, result, ended, summary }) => (
          <li key={id} class="padded schedule">
            <div>
              <div class="line">
                <strong class="clip">{id}</strong> {!enabled && <Badge word="disabled" />}{" "}
                {running && <Badge word="running" />}
              </div>
              <div class="muted">
                <code>{cron}</code> {timezone} · {by} · from {source}
              </div>
              <Text>{task}</Text>
            </div>
            <div>
              <div class="muted">Last run</div>
              {result ? <Badge word={result} /> : "None yet"} {ended && <When time={ended} />}
              <Text>{summary}</Text>
            </div>
            <div>
              <div class="muted">{next && next <= at ? "Due since" : "Next run"}</div>
              {next ? <When time={next} /> : "None"}
            </div>
          </li>
        )}
      />
    </Panel>
  );
}
