import * as v from "valibot";
import { describeEnding, paragraphs, passed } from "../../workspace/shell/describe-run.ts";
import type { Shell } from "../../workspace/shell/shell.ts";
import type { Tool } from "../tool.ts";
import { defineTool } from "./define-tool.ts";

const DEFAULT_SECONDS = 300;
const MAX_SECONDS = 3600;

export function bashTool(shell: Shell): Tool {
  return defineTool({
    name: "bash",
    description:
      "Runs a bash command at the top of the repository, with the project's setup done. Each call is a new shell, and " +
      "whatever it starts ends with it: start a server on $PORT and use it in one call. There is no input, and no " +
      "network but the hosts that the project lists. Git can only read: your changes are committed for you.",
    input: v.object({
      command: v.pipe(v.string(), v.nonEmpty("must not be empty.")),
      timeoutSeconds: v.optional(v.pipe(v.number(), v.minValue(1), v.maxValue(MAX_SECONDS)), DEFAULT_SECONDS),
    }),
    async run({ command, timeoutSeconds }, signal) {
      const options = { timeoutMs: timeoutSeconds * 1000, byBot: true, signal };
      const { ending, output } = await shell.run({ run: command, secrets: [], hosts: [] }, options);
      if (passed(ending)) return output || "The command passed, with no output.";
      const advice = ending.kind === "timed-out" ? ` after ${timeoutSeconds} s. timeoutSeconds can give it more` : "";
      return paragraphs(output, `The command ${describeEnding(ending)}${advice}.`);
    },
  });
}
