import { posix } from "node:path";
import type { Skill } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { suggest } from "../../core/suggest.ts";
import { readDocument } from "../../files/document.ts";
import type { ExtensionRequest } from "./open-extensions.ts";

const MAX_LISTED_FILES = 100;

/** Where a skill's files are. */
export type SkillFiles = Pick<ExtensionRequest, "readDefinition"> & { defined: ReadonlyMap<string, unknown> };

export function skillNamed<S extends Skill>(skills: S[], name: string): S {
  const skill = skills.find(({ id }) => id === name) ?? skills.find((s) => s.name.toLowerCase() === name.toLowerCase());
  if (skill) return skill;
  const ids = skills.map(({ id }) => id);
  throw new Failure(`There is no skill "${name}". ${suggest(name, ids)}`, { suggested: ["forgeline skill list"] });
}

/** A skill's instructions with the names of its other files, or one of those files. */
export async function openSkill(skill: Skill, { defined, readDefinition }: SkillFiles, file?: string): Promise<string> {
  const folder = `${posix.dirname(skill.file)}/`;
  const files = [...defined.keys()].filter((path) => path.startsWith(folder) && path !== skill.file);
  const names = files.map((path) => path.slice(folder.length));
  const path = file ? posix.join(folder, file) : skill.file;
  const bytes = path === skill.file || files.includes(path) ? await readDefinition(path) : undefined;
  if (!bytes) {
    const remedy = names.length > 0 ? suggest(file ?? "", names) : "It has only its instructions, so name no file.";
    throw new Failure(`The skill "${skill.id}" has no file "${file}". ${remedy}`);
  }
  if (path !== skill.file) {
    if (bytes.includes(0)) throw new Failure(`${file} is a binary file.`);
    return bytes.toString();
  }
  const body = readDocument(path, bytes, { trustBody: true }).value?.body.trim() ?? "";
  return names.length > 0 ? `${body}\n\nThis skill's files: ${names.slice(0, MAX_LISTED_FILES).join(", ")}` : body;
}
