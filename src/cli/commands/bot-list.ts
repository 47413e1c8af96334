import { titleOf } from "../../core/title.ts";
import type { Run } from "../command.ts";
import { openCopy } from "../open/copy.ts";
import { columns } from "../print.ts";

export const botList: Run = async (invocation) => {
  const { snapshot } = await openCopy(invocation, { tryEdits: true });
  const bots = [...snapshot.definitions.bots.values()];
  return {
    text: columns(bots.map(({ id, description }) => [id, titleOf(description, 100)])) || "There is no bot yet.",
    data: { bots: bots.map(({ prompt: _, ...keys }) => keys) },
    findings: snapshot.problems.filter(({ file }) => !snapshot.isState(file)),
    suggested: bots.length > 0 ? [] : ["forgeline init"],
  };
};
