import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { SkillFiles } from "../../agent/extensions/open-skill.ts";
import type { Skill } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import type { Problem } from "../../core/problem.ts";
import { readSkill } from "../../files/skill.ts";
import type { Invocation } from "../command.ts";
import { PACKAGE_DIR } from "../package-dir.ts";
import { openCopy } from "./copy.ts";

const GUIDES = "templates/guides";

export interface Shelved extends Skill {
  built_in: boolean;
  files: SkillFiles;
}

interface Shelf {
  skills: Shelved[];
  findings: Problem[];
  /** Why the repository's own skills are missing. */
  unread?: Failure;
}

/** The repository's skills, then the guides that none of them replaces. A guide needs no repository, or a sound one. */
export async function openSkills(invocation: Invocation): Promise<Shelf> {
  const [own, guides] = await Promise.all([ownSkills(invocation), builtInGuides()]);
  return {
    ...own,
    skills: [...own.skills, ...guides.filter(({ id }) => !own.skills.some((skill) => skill.id === id))],
  };
}

async function ownSkills(invocation: Invocation): Promise<Shelf> {
  try {
    const { snapshot } = await openCopy(invocation, { tryEdits: true });
    return {
      skills: [...snapshot.definitions.skills.values()].map((skill) => ({
        ...skill,
        built_in: false,
        files: snapshot,
      })),
      findings: snapshot.problems.filter(({ file }) =>
        file.startsWith(`${snapshot.definitions.settings.home}/skills/`),
      ),
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { skills: [], findings: error.findings, unread: error };
  }
}

async function builtInGuides(): Promise<Shelved[]> {
  const readDefinition = (path: string) => readFile(join(PACKAGE_DIR, path));
  const guides: Shelved[] = [];
  for (const id of (await readdir(join(PACKAGE_DIR, GUIDES))).sort()) {
    const folder = `${GUIDES}/${id}`;
    const defined = new Map((await readdir(join(PACKAGE_DIR, folder))).map((name) => [`${folder}/${name}`, true]));
    const file = `${folder}/SKILL.md`;
    const { value } = readSkill(file, await readDefinition(file));
    if (value) guides.push({ ...value, built_in: true, files: { defined, readDefinition } });
  }
  return guides;
}
