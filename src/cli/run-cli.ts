import { version } from "../../package.json";
import { EXIT, Failure, messageOf } from "../core/failure.ts";
import type { Reply } from "./command.ts";
import { leftToPerson, mayAnswer } from "./may-answer.ts";
import { errorReply, printReply } from "./print.ts";
import { flagsIn, readCommandLine } from "./read-command-line.ts";
import { COMMANDS } from "./tables/all-commands.ts";

/** `onDone` hears the name of a command that ran to its end. */
export async function runCli(argv: string[], onDone: (command: string) => void): Promise<number> {
  const reply = await dispatch(argv, onDone).catch(failureReply);
  const suggested = reply.suggested?.filter((line) => mayAnswer(process.env) || !answersGate(line));
  // A copy would work out a `text` that is only made when it is read.
  printReply(Object.assign(reply, { suggested }), { json: flagsIn(argv).includes("--json") });
  return reply.exit ?? EXIT.done;
}

/** An agent tends to run what is suggested, so it is not shown a command that is kept for a person. */
function answersGate(line: string): boolean {
  return COMMANDS.some(({ name, access }) => access === "answers" && line.startsWith(`forgeline ${name} `));
}

async function dispatch(argv: string[], onDone: (command: string) => void): Promise<Reply> {
  const line = readCommandLine(argv);
  switch (line.kind) {
    case "version":
      return { text: version, data: { version } };
    case "help":
      return { text: line.text, data: { help: line.text } };
    case "command": {
      if (line.command.access === "answers" && !mayAnswer(process.env)) throw leftToPerson("This answers a gate.");
      const reply = await (await line.command.load())({
        args: line.args,
        options: { ...line.options, json: flagsIn(argv).includes("--json") },
        cwd: process.cwd(),
        env: process.env,
        since: Date.now() - process.uptime() * 1000,
        input: readInput,
      });
      onDone(line.command.name);
      return reply;
    }
  }
}

async function readInput(mostCharacters: number): Promise<string> {
  if (process.stdin.isTTY) return "";
  let text = "";
  for await (const part of process.stdin.setEncoding("utf8")) {
    text += part;
    if (text.length <= mostCharacters) continue;
    const limit = `${mostCharacters.toLocaleString("en-US")} characters`;
    throw new Failure(`The input is past the limit of ${limit}. Keep it in a file, and name that.`);
  }
  return text.replace(/^\uFEFF/, "");
}

async function failureReply(error: unknown): Promise<Reply> {
  const { createSecretFilter } = await import("../secrets/create-filter.ts");
  return errorReply(error, createSecretFilter(process.env).mask(messageOf(error)));
}
