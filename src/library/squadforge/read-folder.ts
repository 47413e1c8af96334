import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Bot, Skill } from "../../core/definitions.ts";
import type { Problem } from "../../core/problem.ts";
import { readBot } from "../../files/bot.ts";
import { readDocument } from "../../files/document.ts";
import { list } from "../../files/scalars.ts";
import { readSkill } from "../../files/skill.ts";
import { specOf } from "../given-model.ts";

/** The agents and skills of a folder that is laid out for Squadforge. A broken file is left out. */
export function readFolder(rootDir: string) {
  const namesIn = (folder: string) =>
    existsSync(join(rootDir, folder)) ? readdirSync(join(rootDir, folder)).sort() : [];
  const bots = new Map<string, Bot>();
  const skills = new Map<string, Skill>();
  const problems: Problem[] = [];
  /** The tools that each agent lists, as typed. */
  const allowed = new Map<string, string[]>();

  for (const name of namesIn("agents").filter((name) => /^(?!readme\.md$).+\.md$/i.test(name))) {
    const [file, id] = [`agents/${name}`, name.slice(0, -3)];
    const bytes = readFileSync(join(rootDir, file));
    const { value: bot, problems: found } = readBot(file, id, bytes);
    const document = readDocument(file, bytes).value;
    const { model, allowed_tools, tools } = document?.data ?? {};
    // An id with no provider is right here.
    const modelLine = typeof model === "string" ? document?.lineOf(["model"]) : undefined;
    problems.push(...found.filter(({ line, severity }) => severity === "error" || line !== modelLine));
    if (!bot) continue;
    allowed.set(id, v.parse(list, allowed_tools ?? tools ?? []));
    // The engine's own file tools work on its repository, which holds none of this folder's files.
    bots.set(id, {
      ...bot,
      tools: bot.tools.filter((tool) => tool.startsWith("schedule")),
      engine: undefined,
      model: typeof model === "string" ? specOf(model) : undefined,
    });
  }

  for (const file of namesIn("skills").map((name) => `skills/${name}/SKILL.md`)) {
    if (!existsSync(join(rootDir, file))) continue;
    const { value: skill, problems: found } = readSkill(file, readFileSync(join(rootDir, file)));
    problems.push(...found);
    if (skill) skills.set(skill.id, skill);
  }
  return { bots, skills, problems, allowed };
}
