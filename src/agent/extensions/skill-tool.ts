import { posix } from "node:path";
import * as v from "valibot";
import { suggest } from "../../core/suggest.ts";
import { readDocument } from "../../files/document.ts";
import type { Tool } from "../tool.ts";
import { defineTool } from "../tools/define-tool.ts";
import type { ExtensionRequest } from "./open-extensions.ts";

const MAX_LISTED_FILES = 100;

export function skillTool({ definitions: { skills }, defined, readDefinition }: ExtensionRequest): Tool {
  return defineTool({
    name: "loadSkill",
    description: "A skill's instructions, or with `file` another file in its folder. With no `name`, lists the skills.",
    input: v.object({ name: v.optional(v.string()), file: v.optional(v.string()) }),
    async run({ name, file }) {
      const all = [...skills.values()];
      if (!name) return all.map(({ id, description }) => `${id}: ${description}`).join("\n") || "There are no skills.";
      const skill = skills.get(name) ?? all.find((known) => known.name.toLowerCase() === name.toLowerCase());
      if (!skill) throw new Error(`There is no skill "${name}". ${suggest(name, [...skills.keys()])}`);

      const folder = `${posix.dirname(skill.file)}/`;
      const files = [...defined.keys()].filter((path) => path.startsWith(folder) && path !== skill.file);
      const names = files.map((path) => path.slice(folder.length));
      const path = file ? posix.join(folder, file) : skill.file;
      const bytes = path === skill.file || files.includes(path) ? await readDefinition(path) : undefined;
      if (!bytes) throw new Error(`The skill "${skill.id}" has no file "${file}". ${suggest(file ?? "", names)}`);
      if (bytes.includes(0)) throw new Error(`${file} is a binary file.`);
      if (path !== skill.file) return bytes.toString();

      const body = readDocument(path, bytes, { trustBody: true }).value?.body.trim() ?? "";
      return names.length > 0 ? `${body}\n\nThis skill's files: ${names.slice(0, MAX_LISTED_FILES).join(", ")}` : body;
    },
  });
}
