import { beforeEach } from "vitest";
import { probeSandbox } from "../../src/sandbox/open-sandbox.ts";
import { needTool } from "../support/tools.ts";

const probe = await probeSandbox();

/** The suite's tests need a bubblewrap that works, and these other programs. */
export function needsSandbox(...tools) {
  beforeEach(({ task, skip }) => {
    const context = { task, skip };
    for (const tool of ["bwrap", ...tools]) needTool(context, tool);
    if (probe.kind === "missing") needTool(context, "A bubblewrap that can create user namespaces");
  });
}
