import type { ChangedFile } from "../../core/git-terms.ts";
import { asData } from "./as-data.ts";

const MOST_FILES = 200;

/** A heading and its text. One with no text is left out. */
export type Section = [string, string | undefined | false];

export function joinSections(sections: Section[]): string {
  return sections.flatMap(([heading, text]) => (text ? [`# ${heading}\n\n${text}`] : [])).join("\n\n");
}

export function workSections({ changed, conflicts }: { changed: ChangedFile[]; conflicts: string[] }): Section[] {
  const files = changed.slice(0, MOST_FILES).map(({ path, change }) => `${change} ${path}`);
  if (changed.length > MOST_FILES) files.push(`and ${changed.length - MOST_FILES} more`);
  const resolve =
    "The default branch has moved on. Resolve the conflict markers in these files, keeping what both sides meant:";
  return [
    ["Files changed so far", files.length > 0 && asData("the work branch", files.join("\n"))],
    ["Merge conflicts", conflicts.length > 0 && `${resolve}\n${conflicts.join("\n")}`],
  ];
}

export function setbackSection(setback: string | undefined): Section {
  return [
    "The previous attempt",
    setback && `It did not finish. Go on from what it left.\n${asData("that job", setback)}`,
  ];
}
