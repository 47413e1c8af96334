import { addSpend, describeSpend, dollars, NOTHING_SPENT } from "../../core/spend.ts";
import type { Board, Share } from "../board.ts";
import { count, Empty, Meter, Panel, Rows } from "./parts.tsx";

export function Cost({ board: { cost } }: { board: Board }) {
  return (
    <div class="stack cost">
      <DailyBars days={cost.days} />
      <div class="thirds">
        <Shares title="By bot" shares={cost.bots} />
        <Shares title="By project" shares={cost.projects} />
        <Shares title="By day" shares={cost.days.filter(({ jobs }) => jobs > 0).reverse()} />
      </div>
    </div>
  );
}

/** Dollars, or tokens where nothing had a price. */
function scaleOf(shares: Share[]) {
  const isPriced = shares.some(({ cost }) => cost.usd > 0);
  const size = ({ cost }: Share) => (isPriced ? cost.usd : cost.tokens);
  const say = (n: number) => (isPriced ? dollars(n) : `${count(n)} tokens`);
  return { size, say, most: Math.max(0, ...shares.map(size)) };
}

export function DailyBars({ days }: { days: Share[] }) {
  const { size, say, most } = scaleOf(days);
  const total = describeSpend(days.map(({ cost }) => cost).reduce(addSpend, NOTHING_SPENT));
  const dayName = (day?: Share) =>
    new Date(day?.name ?? 0).toLocaleDateString([], { month: "short", day: "numeric", timeZone: "UTC" });
  return (
    <Panel title={`Cost of jobs, ${days.length} days`} aside={total}>
      {most === 0 ? (
        <Empty>Nothing was spent.</Empty>
      ) : (
        <div class="padded">
          <div class="muted peak">{say(most)}</div>
          <div class="bars" role="img" aria-label={`Cost by day. The highest is ${say(most)}.`}>
            {days.map((day) => (
              <span key={day.name} title={`${dayName(day)}: ${describeSpend(day.cost)}`}>
                <i style={{ height: `${(100 * size(day)) / most}%` }} />
              </span>
            ))}
          </div>
          <div class="line muted">
            <span class="grow">{dayName(days[0])}</span> {dayName(days.at(-1))}
          </div>
        </div>
      )}
    </Panel>
  );
}

function Shares({ title, shares }: { title: string; shares: Share[] }) {
  const { size, say, most } = scaleOf(shares);
  return (
    <Panel title={title}>
      {shares.length === 0 && <Empty>No job in these days.</Empty>}
      <Rows
        items={shares}
        first={8}
        row={(share) => (
          <li key={share.name} class="padded" title={describeSpend(share.cost)}>
            <div class="line">
              <span class="clip">{share.name}</span>
              <span class="muted grow">
                {count(share.jobs)} {share.jobs === 1 ? "job" : "jobs"}
              </span>
              <strong>{say(size(share))}</strong>
            </div>
            <Meter part={size(share)} whole={most} />
          </li>
        )}
      />
    </Panel>
  );
}
