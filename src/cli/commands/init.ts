import { existsSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS_FILE } from "../../core/layout.ts";
import { connectGitHub } from "../../engine/connect-github.ts";
import { init as setUp } from "../../setup/init.ts";
import { openCheckout } from "../../store/git/open-checkout.ts";
import { canAsk } from "../can-ask.ts";
import { type Run, textOption } from "../command.ts";
import { PACKAGE_DIR } from "../package-dir.ts";
import { section } from "../print.ts";

export const init: Run = async (invocation) => {
  const checkout = await openCheckout(invocation.cwd);
  const { root, defaultBranch } = checkout;
  const { forge, onGitHub } = await connectGitHub(checkout, invocation.env);
  const protection = await forge?.protection(defaultBranch).catch(() => undefined);
  const [stateBranch, model] = [textOption(invocation, "state-branch"), textOption(invocation, "model")];
  const protectedBranch = invocation.options.protected === true || (protection && protection === "protected");
  const asks = canAsk(invocation) && !existsSync(join(root, SETTINGS_FILE));
  const choices = asks
    ? await (await import("../../setup/ask-choices.ts")).askChoices({
        root,
        defaultBranch,
        model,
        protectedBranch: protectedBranch ?? (stateBranch ? false : undefined),
        terminal: { input: process.stdin, output: process.stdout },
      })
    : { model, protectedBranch };
  const action = textOption(invocation, "action");
  const result = await setUp({ root, packageDir: PACKAGE_DIR, defaultBranch, stateBranch, action, ...choices });

  const steps = result.nextSteps.map((step, index) => `${index + 1}. ${step.replaceAll("\n", "\n     ")}`);
  const isUnsure = onGitHub && !asks && !protection && !result.stateBranch;
  const text = [
    ...section("Wrote", result.written.join("\n")),
    ...section("Kept as they were", result.kept.join("\n")),
    ...(isUnsure
      ? [`If ${defaultBranch} is protected, run this again with --protected. With GH_TOKEN set, init looks for itself.`]
      : []),
    ...section("Next", steps.join("\n")),
  ];
  const { written, kept, statePath, nextSteps } = result;
  return {
    text: text.join("\n\n"),
    data: {
      written,
      kept,
      action: result.action,
      definitions: result.home,
      state: { branch: result.stateBranch, path: statePath },
      next_steps: nextSteps,
    },
  };
};
