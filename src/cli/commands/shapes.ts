import { listShapes, shapeRow } from "../../engine/operations/shapes.ts";
import { type Run, textOption } from "../command.ts";
import { openCopy } from "../open/copy.ts";
import { columns } from "../print.ts";

export const shapes: Run = async (invocation) => {
  const { snapshot, source } = await openCopy(invocation, { tryEdits: true });
  const grep = textOption(invocation, "grep");
  const found = await listShapes(snapshot, grep);
  const isEmpty = found.length === 0 && grep === undefined && snapshot.problems.length === 0;
  return {
    text: columns(found.map(shapeRow)) || (grep === undefined ? "Nothing is defined yet." : "Nothing matches."),
    data: { source, shapes: found },
    findings: snapshot.problems,
    suggested: isEmpty ? ["forgeline init"] : [],
  };
};
