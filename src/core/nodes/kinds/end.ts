import { enter } from "../../projects/move-project.ts";
import type { EndNode } from "../graph/end.ts";
import type { NodeKind } from "../node-kind.ts";

export const end: NodeKind<EndNode> = {
  reach: (draft, project) => enter(draft, project, undefined),
  looks: { outline: "pill", title: () => "the end" },
};
