import { SETTINGS_FILE } from "../../core/layout.ts";
import type { Problem } from "../../core/problem.ts";
import { allMissingFrom, unknownIn } from "../../core/schedules/all-schedules.ts";
import { MOST_SCHEDULES } from "../../core/schedules/why-not-changed.ts";
import { readYaml } from "../../files/document.ts";
import { isOff, scheduleIdIn } from "../../files/schedule.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** Reading gives one thing that a sound schedule of the settings lacks. These are the others, and those of the rest. */
export async function scheduleProblems({ definitions, readDefinition }: Snapshot): Promise<Problem[]> {
  const file = SETTINGS_FILE;
  const { schedules } = definitions.settings;
  const problems = schedules
    .filter(({ enabled }) => enabled)
    .flatMap((schedule) =>
      allMissingFrom(definitions, schedule)
        .slice(1)
        .map(({ message }) => ({ line: schedule.line ?? 1, message })),
    );

  const { value: document } = readYaml(file, (await readDefinition(file)) ?? new Uint8Array());
  const written = document?.data.schedules;
  for (const [index, typed] of document && Array.isArray(written) ? written.slice(0, MOST_SCHEDULES).entries() : []) {
    const lineOf = (...key: string[]) => document?.lineOf(["schedules", index, ...key]) ?? 1;
    const nameAt = (key: string) => (typeof typed?.[key] === "string" && typed[key].trim()) || undefined;
    if (isOff(typed) || schedules.some(({ id, line }) => id === scheduleIdIn(typed) && line === lineOf())) continue;
    const names = { bot: nameAt("bot"), workflow: nameAt("workflow"), skill: nameAt("skill") };
    for (const { key, message } of unknownIn(definitions, names)) problems.push({ line: lineOf(key), message });
  }
  return problems.map((problem) => ({ file, severity: "error", ...problem }));
}
