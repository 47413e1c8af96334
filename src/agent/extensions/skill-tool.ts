import * as v from "valibot";
import type { Tool } from "../tool.ts";
import { defineTool } from "../tools/define-tool.ts";
import type { ExtensionRequest } from "./open-extensions.ts";
import { openSkill, skillNamed } from "./open-skill.ts";

export function skillTool(request: ExtensionRequest): Tool {
  return defineTool({
    name: "loadSkill",
    description: "A skill's instructions, or with `file` another file in its folder. With no `name`, lists the skills.",
    input: v.object({ name: v.optional(v.string()), file: v.optional(v.string()) }),
    async run({ name, file }) {
      const all = [...request.definitions.skills.values()];
      if (!name) return all.map(({ id, description }) => `${id}: ${description}`).join("\n") || "There are no skills.";
      return openSkill(skillNamed(all, name), request, file);
    },
  });
}
