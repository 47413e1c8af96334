import { SERVICE_CHANNELS } from "../../core/target.ts";
import type { Command } from "../command.ts";
import { reads, writes } from "./shared-options.ts";

const reading = () => import("../commands/schedule-list.ts");
const changing = () => import("../commands/schedule-change.ts");

export const SCHEDULE_COMMANDS: Command[] = [
  {
    name: "schedule list",
    access: "reads",
    summary: "List the schedules, with their last result and next fire",
    example: "forgeline schedule list",
    options: reads,
    load: async () => (await reading()).scheduleList,
  },
  {
    name: "schedule set",
    access: "writes",
    args: "<id> [task]...",
    summary: "Make a schedule, or change one that is not in forgeline.yml",
    example: 'forgeline schedule set standup "Summarise open work" --cron "0 9 * * 1-5" --timezone Europe/Berlin',
    options: {
      cron: { value: "EXPRESSION", help: 'Five fields, @hourly, @daily, @weekly, @monthly or "@every 1h30m"' },
      timezone: { value: "ZONE", help: "Such as Europe/Berlin. Left out, UTC" },
      bot: { value: "BOT", help: "The bot to do it. Left out, the leader" },
      workflow: { value: "NAME", help: "Start a project on this workflow instead, with the task as its goal" },
      skill: { value: "ID", help: "A skill to load for the bot" },
      channel: { value: "NAME", help: `Where results go: ${SERVICE_CHANNELS.join(", ")} or none` },
      "channel-target": { value: "ID", terminal: true, help: "An issue's number or a chat's id" },
      disable: { help: "Keep it, and fire nothing" },
      enable: { help: "Start again with its next slot" },
      ...writes,
    },
    load: async () => (await changing()).scheduleSet,
  },
  {
    name: "schedule delete",
    access: "writes",
    args: "<id>",
    summary: "Delete a schedule that is not in forgeline.yml",
    example: "forgeline schedule delete standup",
    options: writes,
    load: async () => (await changing()).scheduleDelete,
  },
  {
    name: "schedule history",
    access: "reads",
    args: "<id>",
    summary: "Show a schedule's last 50 runs",
    example: "forgeline schedule history standup",
    options: reads,
    load: async () => (await reading()).scheduleRuns,
  },
];
