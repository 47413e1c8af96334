import { modelProblem } from "../../agent/models/choose-model.ts";
import { BOTS_FOLDER, SETTINGS_FILE } from "../../core/layout.ts";
import type { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/suggest.ts";
import { readDocument, readYaml } from "../../files/document.ts";
import { TOOL_NAMES } from "../../files/tool-names.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** All that reading found, and what only shows when files are held against each other. */
export async function validate(snapshot: Snapshot): Promise<Problem[]> {
  const { settings, bots, workflows } = snapshot.definitions;
  const problems = [...snapshot.problems];
  const add = async (file: string, key: string, severity: Problem["severity"], message: string) => {
    const bytes = (await snapshot.readDefinition(file)) ?? new Uint8Array();
    const line = (file.endsWith(".md") ? readDocument : readYaml)(file, bytes).value?.lineOf([key]) ?? 1;
    problems.push({ file, line, severity, message });
  };

  if (workflows.size === 0 && problems.length === 0) {
    await add(`${BOTS_FOLDER}/workflows`, "", "error", "There is no workflow. Run `forgeline init` to add the squad.");
  }
  for (const { file, model } of [{ file: SETTINGS_FILE, model: settings.model }, ...bots.values()]) {
    const script = model?.match(/^scripted:(.+)/)?.[1];
    const isLost = script && !(await snapshot.readDefinition(script));
    const problem = isLost ? `The script ${script} does not exist.` : model && modelProblem(model, settings);
    if (problem) await add(file, "model", "error", problem);
  }
  for (const { file, tools } of bots.values()) {
    for (const name of tools.filter((name) => !TOOL_NAMES.some((known) => known === name))) {
      await add(
        file,
        "tools",
        "warning",
        `There is no tool "${name}", so it grants nothing. ${suggest(name, TOOL_NAMES)}`,
      );
    }
  }
  return problems.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}
