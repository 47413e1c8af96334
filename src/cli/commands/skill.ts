import { openSkill, skillNamed } from "../../agent/extensions/open-skill.ts";
import { Failure } from "../../core/failure.ts";
import { isError } from "../../core/problem.ts";
import { shellWord } from "../../core/shell-word.ts";
import { titleOf } from "../../core/title.ts";
import type { Reply, Run } from "../command.ts";
import { openSkills, type Shelved } from "../open/skills.ts";
import { columns } from "../print.ts";

/** What a word is worth in a skill's name, its description and its text. */
const WEIGHTS = [5, 3, 1];

export const skillList: Run = async (invocation) => {
  const { skills, findings, unread } = await openSkills(invocation);
  return { ...listing(skills, unread), findings };
};

export const skillSearch: Run = async (invocation) => {
  const words = [...new Set(wordsIn(invocation.args.join(" ")))];
  if (words.length === 0) throw new Failure("Give a word to search for.", { suggested: ["forgeline skill list"] });
  const { skills, findings, unread } = await openSkills(invocation);
  const scored: { skill: Shelved; score: number }[] = [];
  for (const skill of skills) {
    const parts = [`${skill.id} ${skill.name}`, skill.description, await openSkill(skill, skill.files)].map(wordsIn);
    const worth = (word: string) => WEIGHTS[parts.findIndex((part) => part.some((own) => isHit(own, word)))] ?? 0;
    scored.push({ skill, score: words.reduce((sum, word) => sum + worth(word), 0) });
  }
  const found = scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ skill }) => skill);
  const next = found[0] ? `forgeline skill load ${shellWord(found[0].id)}` : "forgeline skill list";
  return { ...listing(found, unread), findings, suggested: [next] };
};

export const skillLoad: Run = async (invocation) => {
  const [name = "", file] = invocation.args;
  const { skills, findings, unread } = await openSkills(invocation);
  const own = findings.filter((finding) => finding.file.endsWith(`/skills/${name}/SKILL.md`));
  if (own.some(isError))
    throw new Failure(`The skill "${name}" cannot be read until its file is fixed.`, { findings: own });
  if (unread?.findings.length && !skills.some(({ id }) => id === name)) throw unread;
  const skill = skillNamed(skills, name);
  const text = await openSkill(skill, skill.files, file);
  return { text, data: { skill: { ...skillView(skill), text } } };
};

function listing(skills: Shelved[], unread?: Failure): Reply {
  const rows = skills.map(({ id, built_in, description }) => [
    id,
    built_in ? "built in" : "",
    titleOf(description, 120),
  ]);
  const why = unread ? `\n\nThis folder's own skills were not read. ${unread.message}` : "";
  return {
    text: `${columns(rows) || "Nothing matches."}${why}`,
    data: { skills: skills.map(skillView), unread: unread?.message },
  };
}

function skillView({ files: _files, ...keys }: Shelved) {
  return keys;
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

/** Chinese and Japanese put no space between words, so theirs may start anywhere. */
function isHit(own: string, word: string): boolean {
  return /^[a-z\d]/.test(word) ? own.startsWith(word) : own.includes(word);
}
