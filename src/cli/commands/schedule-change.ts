import { Failure } from "../../core/failure.ts";
import type { Schedule } from "../../core/records.ts";
import { commitSchedule, scheduleFrom } from "../../engine/operations/change-schedule.ts";
import { listSchedules } from "../../engine/operations/schedules.ts";
import { tick } from "../../engine/tick.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { type Invocation, type Reply, type Run, textOption } from "../command.ts";
import { openRuntime } from "../open/runtime.ts";

export const scheduleSet: Run = (invocation) => {
  const [id = "", ...words] = invocation.args;
  const { enable, disable } = invocation.options;
  if (enable && disable) throw new Failure("Give --enable or --disable, not both.");
  const option = (name: string) => textOption(invocation, name);
  const input = {
    ...Object.fromEntries(["cron", "timezone", "bot", "workflow", "skill", "channel"].map((key) => [key, option(key)])),
    id,
    task: words.join(" ") || undefined,
    channel_target: option("channel-target"),
    enabled: enable ? true : disable ? false : undefined,
  };
  return change(invocation, (snapshot, by) => scheduleFrom(snapshot, input, { source: "cli", by }));
};

export const scheduleDelete: Run = (invocation) => change(invocation, () => invocation.args[0] ?? "");

async function change(
  invocation: Invocation,
  want: (snapshot: Snapshot, by: string) => Schedule | string,
): Promise<Reply> {
  const { runtime, whoAmI, conclude } = await openRuntime(invocation);
  const [snapshot, by] = await Promise.all([runtime.read({ fetch: true }), whoAmI()]);
  const wanted = want(snapshot, by);
  let reply: Reply = { text: "" };
  const after = await commitSchedule(snapshot, wanted, { name: by }, async (fact) => {
    const outcome = await tick(runtime, { snapshot, facts: [fact], observe: false });
    reply = await conclude(outcome);
    return outcome.snapshot;
  });
  if (typeof wanted === "string") return reply;
  const schedule = (await listSchedules(after, runtime.now())).find(({ id }) => id === wanted.id);
  return { ...reply, data: { ...reply.data, schedule } };
}
