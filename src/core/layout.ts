// Where things are kept. Paths are within the state folder, except those of the definitions.

export const SETTINGS_FILE = "forgeline.yml";
/** Unless the settings name another. */
export const BOTS_FOLDER = "bots";

export const ENGINE_FOLDER = "_forgeline";
export const ARCHIVE_FOLDER = `${ENGINE_FOLDER}/archive`;
export const EVENTS_FOLDER = `${ARCHIVE_FOLDER}/events`;
export const CONTROL_FILE = `${ENGINE_FOLDER}/control.md`;
export const TRANSCRIPTS_FOLDER = `${ENGINE_FOLDER}/transcripts`;
export const INBOX = "inbox";
export const MEMORY_FILE = `${INBOX}/memory.md`;

export type Table = "jobs" | "gates" | "notices" | "messages" | "schedules";

export const projectFile = (project: string) => `${project}/project.md`;
export const progressFile = (project: string) => `${project}/_progress.md`;
export const reportFile = (project: string, name: string) => `${project}/${name}`;
export const workflowFile = (project: string) => `${project}/_workflow.yaml`;
/** Within the project's folder, like a report's name. */
export const resultFile = (visit: number, node: string) => `results/${visit}-${node}.md`;
export const trailFolder = (project: string) => `${project}/_trail/`;
/** Pages sort as their visits do. */
export const trailFile = (project: string, first: number) => `${trailFolder(project)}${`${first}`.padStart(9, "0")}.md`;
export const overflowFile = (digest: string) => `${ARCHIVE_FOLDER}/overflow/${digest}.md`;
export const shownFile = (project: string, serial: number, name: string) => `${project}/shown/${serial}-${name}`;
export const approvedFile = (project: string, serial: number, name: string) => `${project}/approved/${serial}-${name}`;
export const patchFile = (project: string | undefined, job: string) => `${project ?? INBOX}/patches/${job}.patch`;
export const todoFile = (key: string) => `${key.replace("/", "/todos/")}.md`;
export const transcriptFile = (time: string, job: string) => `${TRANSCRIPTS_FOLDER}/${time.slice(0, 10)}/${job}.json`;
export const historyFile = (schedule: string) => `${ENGINE_FOLDER}/schedule-runs/${schedule}.md`;
export const recordFile = (table: Table, id: string) => `${ENGINE_FOLDER}/${table}/${id}.md`;

/** Days sort as their paths do. */
export function archiveDay(time: string): string {
  return `${ARCHIVE_FOLDER}/${time.slice(0, 10).replaceAll("-", "/")}`;
}

export function archiveFile(time: string, table: Table | "projects" | "todos", path: string): string {
  return `${archiveDay(time)}/${table}/${path}`;
}

/** A project's folder may have any name, so what git refuses in a branch is spelled as its code. */
export function branchOf(name: string): string {
  return `forgeline/${name.replace(/[^\p{L}\p{N}\p{M}_-]/gu, (char) => `_${char.codePointAt(0)?.toString(16)}`)}`;
}
