import { openSkill, skillNamed } from "../../agent/extensions/open-skill.ts";
import { asData, shareRoom } from "../../agent/prompt/as-data.ts";
import { joinSections } from "../../agent/prompt/sections.ts";
import { Failure } from "../../core/failure.ts";
import { INBOX, reportFile } from "../../core/layout.ts";
import type { Job } from "../../core/records.ts";
import { reportRefusal } from "../../core/report-limit.ts";
import { inputsOf } from "../../core/schedules/schedule-facts.ts";
import { reportText } from "../../files/text-of.ts";
import type { Snapshot } from "../../store/snapshot.ts";

const MOST_INPUTS = 100;
const MOST_ROOM = 200_000;

export async function schedulePrompt(job: Job, snapshot: Snapshot, contextWindow: number): Promise<string> {
  const { schedule, skill, inputs = [], output, message = "" } = job;
  const earlier = output ? [reportFile(INBOX, output)] : [];
  const reports = [
    ...(await snapshot.readState([...earlier, ...inputsOf(snapshot.state, inputs).keys()].slice(0, MOST_INPUTS))),
  ];
  // The new text replaces the old one, so a bot that has not seen that must not write it.
  const [refusal] = reports.flatMap(
    ([path, { length }]) => (earlier.includes(path) && reportRefusal(path, length)) || [],
  );
  if (refusal) throw new Failure(refusal);
  const texts = shareRoom(
    reports.map(([path, bytes]) => reportText(path, bytes)),
    Math.min(contextWindow, MOST_ROOM),
  );
  const standing = output
    ? `Hand in the whole new text of ${earlier[0]} as \`report\`. It replaces the old one.`
    : "If there is nothing to tell, finish as noop, and nobody is disturbed.";
  return joinSections([
    [
      `The skill ${skill}`,
      skill && (await openSkill(skillNamed([...snapshot.definitions.skills.values()], skill), snapshot)),
    ],
    ["Reports", reports.map(([path], index) => asData(path, texts[index] ?? "")).join("\n\n")],
    [
      "This run",
      `The schedule "${schedule}" came due, so nobody is waiting to answer you. Do the task now. ${standing}`,
    ],
    ["Task", message],
  ]);
}
