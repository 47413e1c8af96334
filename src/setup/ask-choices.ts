import type { Readable, Writable } from "node:stream";
import { cancel, confirm, intro, isCancel, outro, select, text } from "@clack/prompts";
import { chooseModel } from "../agent/models/choose-model.ts";
import { DEFAULT_SETTINGS } from "../core/default-settings.ts";
import { Failure } from "../core/failure.ts";
import type { InitOptions } from "./init.ts";
import { neededKeys } from "./model-keys.ts";
import { proposeCommands } from "./propose-commands.ts";

type Choices = Pick<InitOptions, "model" | "protectedBranch" | "commands">;

interface Asking extends Pick<InitOptions, "root" | "defaultBranch" | "model" | "protectedBranch"> {
  terminal: { input: Readable; output: Writable };
}

/** Up to four questions, less what is known already. Enter gives what `--yes` does. */
export async function askChoices({ root, defaultBranch, terminal, ...known }: Asking): Promise<Choices> {
  const answer = async <T>(asked: Promise<T | symbol>): Promise<T> => {
    const given = await asked;
    if (!isCancel(given)) return given as T;
    cancel("Stopped", terminal);
    throw new Failure("Nothing was written.");
  };
  const command = async (message: string, initialValue: string | undefined) =>
    (await answer<string>(text({ ...terminal, message, initialValue, placeholder: "none" }))).trim() || undefined;

  intro("Set up Forgeline", terminal);
  const model =
    known.model ??
    (await answer<string>(select({ ...terminal, message: "Which model should the bots use?", options: models() })));
  const protectedBranch =
    known.protectedBranch ??
    (await answer<boolean>(
      confirm({ ...terminal, message: `Is ${defaultBranch} protected from direct pushes?`, initialValue: false }),
    ));
  const proposed = proposeCommands(root);
  const setup = await command("Which command prepares a fresh checkout?", proposed.setup);
  const check = await command("Which command runs the tests?", proposed.check);
  outro("forgeline.yml keeps these answers, and you can change them there.", terminal);
  return { model: model || undefined, protectedBranch, commands: { setup, check } };
}

function models() {
  const defaults = neededKeys(DEFAULT_SETTINGS).flatMap((key) => {
    const choice = chooseModel(undefined, DEFAULT_SETTINGS, { [key]: "set" });
    return choice.kind === "chosen" ? [{ value: choice.spec, label: choice.spec, hint: `needs ${key}` }] : [];
  });
  return [{ value: "", label: "Decide later", hint: "the key that you add picks it" }, ...defaults];
}
