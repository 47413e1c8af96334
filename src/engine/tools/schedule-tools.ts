import * as v from "valibot";
import type { Tool } from "../../agent/tool.ts";
import { defineTool, optionalText } from "../../agent/tools/define-tool.ts";
import { isOtherConversation, mayDeliverTo } from "../../core/channels/may-deliver.ts";
import { Failure } from "../../core/failure.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import type { Schedule } from "../../core/records.ts";
import { SERVICE_CHANNELS, type Target } from "../../core/target.ts";
import { titleOf } from "../../core/title.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Agent, Desk } from "../agents/desk.ts";
import { commitSchedule, type ScheduleInput, scheduleFrom } from "../operations/change-schedule.ts";
import { listSchedules, scheduleHistory, scheduleNamed } from "../operations/schedules.ts";

const MOST_LISTED = 100;

const named = v.object({ id: v.string() });

export function scheduleTools(desk: Desk, agent: Agent): Tool[] {
  const { around } = desk;
  const read = () => around.read({ fetch: true });
  const origin = originOf(desk);
  // The leader speaks for a person, and may change what the person made with the CLI.
  const maker = { name: agent.bot.id, bot: { isLeader: agent.role === "leader", origin } };
  const commit = (snapshot: Snapshot, wanted: Schedule | string) =>
    commitSchedule(snapshot, wanted, maker, (change) => desk.submit([change]));

  return [
    defineTool({
      name: "scheduleSet",
      description:
        "Makes or changes a recurring task. Its job sees only the task. A new one's results come to this conversation, and an old one's go where they did.",
      input: v.object({
        id: v.string(),
        cron: optionalText('Five fields, "@daily" or "@every 1h30m"'),
        task: v.optional(v.string()),
        timezone: optionalText("Such as Europe/Berlin. Left out, UTC"),
        bot: optionalText("Left out, you"),
        workflow: v.optional(v.string()),
        skill: v.optional(v.string()),
        enabled: v.optional(v.boolean()),
        channel: optionalText(`${SERVICE_CHANNELS.join(", ")} or none, to deliver elsewhere`),
        channel_target: v.optional(v.string()),
      }),
      async run(input) {
        const snapshot = await read();
        const schedule = withinRights(desk, agent, snapshot, input);
        const all = await listSchedules(await commit(snapshot, schedule), around.now());
        const { id, next, channel, channel_target } = all.find(({ id }) => id === schedule.id) ?? {};
        const oldTask = snapshot.state.schedules.get(schedule.id)?.own?.task.trim();
        return JSON.stringify({
          id,
          next: next ?? "never, while it is disabled",
          channel: channel ?? "none, so its results are only in its history",
          channel_target,
          replaced_task: oldTask === schedule.task ? undefined : oldTask,
        });
      },
    }),
    defineTool({
      name: "scheduleList",
      description: "Lists the schedules.",
      input: v.object({}),
      async run() {
        const snapshot = await read();
        const all = (await listSchedules(snapshot, around.now())).filter(
          ({ id }) => !isOtherConversation(snapshot.state.schedules.get(id)?.own?.target, origin),
        );
        const lines = all
          .slice(0, MOST_LISTED)
          .map(({ id, source, cron, timezone, task, next, result, channel, channel_target }) =>
            JSON.stringify({
              id,
              source,
              cron,
              timezone,
              task: titleOf(task, 200),
              next,
              result,
              channel,
              channel_target,
            }),
          );
        const more = all.length > MOST_LISTED ? [`and ${all.length - MOST_LISTED} more`] : [];
        return [...lines, ...more].join("\n") || "There is no schedule.";
      },
    }),
    defineTool({
      name: "scheduleDelete",
      description: "Deletes a schedule.",
      input: named,
      async run({ id }) {
        await commit(await read(), id);
        return `Deleted ${id}.`;
      },
    }),
    defineTool({
      name: "scheduleHistory",
      description: "A schedule's last runs, newest first.",
      input: named,
      async run({ id }) {
        const snapshot = await read();
        const { source, target } = scheduleNamed(snapshot, id);
        if (source !== "settings" && isOtherConversation(target, origin))
          throw new Failure(`The schedule "${id}" belongs to another conversation.`);
        const runs = await scheduleHistory(snapshot, id);
        return runs.map((run) => JSON.stringify(run)).join("\n") || "It has not run yet.";
      },
    }),
  ];
}

/** A schedule does only what its maker could do now. */
function withinRights(
  desk: Desk,
  { bot, role, depth, writes }: Agent,
  snapshot: Snapshot,
  input: ScheduleInput,
): Schedule {
  const { settings, bots } = snapshot.definitions;
  const old = snapshot.state.schedules.get(input.id.normalize().toLowerCase())?.own;
  const asked = scheduleFrom(snapshot, old || input.workflow ? input : { ...input, bot: input.bot ?? bot.id }, {
    source: "bot",
    by: bot.id,
    depth,
  });
  // The leader has a project started by spawning a bot that can.
  const starters = role === "leader" ? [...bots.values()] : [bot];
  if (asked.workflow && (desk.job?.project || !starters.some(({ tools }) => tools.includes("startProject"))))
    throw new Failure("You cannot start a project, so you cannot schedule a workflow.");
  const isSelf = (asked.bot ?? settings.leader) === bot.id && (writes || !canWrite(bot));
  const maySpawn = (role === "leader" || bot.tools.includes("spawnAgent")) && depth < settings.limits.spawnDepth;
  if (!asked.workflow && !isSelf && !maySpawn)
    throw new Failure("You cannot spawn another bot, so a schedule of yours must be for yourself.");

  const origin = originOf(desk);
  const target = old || input.channel ? asked.target : origin;
  const isKept = JSON.stringify(target) === JSON.stringify(old?.target);
  if (target && !isKept && !mayDeliverTo(settings, target, origin))
    throw new Failure("You may deliver only to this conversation, or to a target that forgeline.yml names.");
  return { ...asked, target, depth: (isSelf || asked.workflow ? depth : depth + 1) || undefined };
}

function originOf({ job, conversation }: Desk): Target | undefined {
  return job?.thread ? { channel: "github", to: `${job.thread}` } : (job?.target ?? conversation?.target);
}
