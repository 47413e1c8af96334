import type { Incoming, Reply } from "./exchange.ts";
import { BOT, type World } from "./world.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];

/** Counts a REST call, or refuses it. Only the workflow's token is held to the limits, which are GitHub's by default. */
export function overLimit(world: World, { login, method }: Incoming): Reply | undefined {
  if (login !== BOT) return undefined;
  const { callsAnHour, createsAMinute, createsAnHour } = world.settings.rateLimits;
  const now = world.settings.now().getTime();
  const since = (span: number, creates: boolean) =>
    world.calls.filter((call) => call.at > now - span && (call.creates || !creates));
  const date = new Date(now).toUTCString();

  const calls = since(HOUR, false);
  if (calls.length >= callsAnHour) {
    const reset = String(Math.ceil(((calls[0]?.at ?? now) + HOUR) / 1000));
    const headers = { date, "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
    return { status: 403, headers, body: { message: "API rate limit exceeded for installation." } };
  }
  const creates = method === "POST";
  for (const [span, most] of [
    [MINUTE, createsAMinute],
    [HOUR, createsAnHour],
  ] as const) {
    const created = creates ? since(span, true) : undefined;
    if (!created || created.length < most) continue;
    const wait = String(Math.ceil(((created[0]?.at ?? now) + span - now) / 1000));
    const message = "You have exceeded a secondary rate limit and have been temporarily blocked from content creation.";
    return { status: 403, headers: { date, "retry-after": wait }, body: { message } };
  }
  world.calls.push({ at: now, creates });
  return undefined;
}
