import * as v from "valibot";
import type { RunNode } from "../../core/nodes/graph/run.ts";
import { either, fields, isText } from "../check.ts";
import { common, type NodeSyntax, next } from "../node-syntax.ts";
import { choice, scalar } from "../scalars.ts";
import { commandLine, filledText, hosts, reportName, secretNames } from "../shared-schemas.ts";

const exitCode = scalar('a number from 0 to 255, or "failure"', (typed) => {
  if (/^failure$/i.test(typed)) return "failure" as const;
  return /^\d+$/.test(typed) && Number(typed) <= 255 ? Number(typed) : undefined;
});

const branch = v.object({ exit_code: exitCode, next: filledText });

const schema = v.object({
  ...common,
  run: either(isText, commandLine, fields({ setting: choice(["check"]) })),
  secrets: v.optional(secretNames, []),
  hosts: v.optional(hosts, []),
  output: v.optional(reportName),
  next,
  branches: v.optional(v.array(branch), []),
});

export const run: NodeSyntax<RunNode, typeof schema> = {
  name: "a command",
  schema,
  branch,
  maxVisits: 20,
  build({ run, secrets, hosts, output, next, ...typed }, { refuse }) {
    const branches = typed.branches.map((branch) => ({ exitCode: branch.exit_code, next: branch.next }));
    if (!next && branches.length === 0) refuse("next", 'is a dead end. Add "next" or "branches".');
    if (new Set(branches.map((branch) => branch.exitCode)).size < branches.length) {
      refuse("branches", "has two branches for one exit code. Keep one.");
    }
    if (typeof run === "string") {
      return { kind: "run", command: { kind: "own", command: { run, secrets, hosts } }, output, next, branches };
    }
    if (secrets.length > 0) refuse("secrets", 'runs the "check" setting, which sees no secrets. Remove "secrets".');
    if (hosts.length > 0) refuse("hosts", 'runs the "check" setting. Move "hosts" there, in forgeline.yml.');
    return { kind: "run", command: { kind: "setting", setting: run.setting }, output, next, branches };
  },
};
