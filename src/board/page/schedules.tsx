import type { Board } from "../board.ts";
import { Badge, Empty, Panel, Rows, Text, When } from "./parts.tsx";

export function Schedules({ board: { schedules } }: { board: Board }) {
  return (
    <Panel title="Schedules">
      {schedules.length === 0 && <Empty>There is no schedule. Add one under "schedules" in forgeline.yml.</Empty>}
      <Rows
        items={schedules}
        first={50}
        row={({
          id,
          cron,
          timezone,
          source,
          task,
          bot,
          workflow,
          enabled,
          next,
          due,
          missed,
          running,
          result,
          ended,
          summary,
        }) => (
          <li key={id} class="padded schedule">
            <div>
              <div class="line">
                <strong class="clip">{id}</strong> {!enabled && <Badge word="disabled" />}{" "}
                {running && <Badge word="running" />}
              </div>
              <div class="muted">
                <code>{cron}</code> {timezone} · {bot ?? workflow ?? "the leader"} · from{" "}
                {source === "settings" ? "forgeline.yml" : source}
              </div>
              <Text>{task}</Text>
            </div>
            <div>
              <div class="muted">Last run</div>
              {result ? <Badge word={result} /> : "None yet"} {ended && <When time={ended} />}
              {missed > 0 && `, ${missed} missed`}
              <Text>{summary}</Text>
            </div>
            <div>
              <div class="muted">{due ? "Came due" : "Next run"}</div>
              {next ? <When time={next} /> : "None"}
            </div>
          </li>
        )}
      />
    </Panel>
  );
}
