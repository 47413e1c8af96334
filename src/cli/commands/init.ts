import { connectGitHub } from "../../engine/connect-github.ts";
import { init as setUp } from "../../setup/init.ts";
import { openCheckout } from "../../store/git/open-checkout.ts";
import { type Run, textOption } from "../command.ts";
import { section } from "../describe-state.ts";
import { PACKAGE_DIR } from "../package-dir.ts";

export const init: Run = async (invocation) => {
  const checkout = await openCheckout(invocation.cwd);
  const { root, defaultBranch } = checkout;
  const { forge, onGitHub } = await connectGitHub(checkout, invocation.env);
  const protection = await forge?.protection(defaultBranch).catch(() => undefined);
  const result = await setUp({
    root,
    packageDir: PACKAGE_DIR,
    defaultBranch,
    protectedBranch: invocation.options.protected === true || protection === "protected",
    stateBranch: textOption(invocation, "state-branch"),
    action: textOption(invocation, "action"),
    model: textOption(invocation, "model"),
  });

  const steps = result.nextSteps.map((step, index) => `${index + 1}. ${step.replaceAll("\n", "\n     ")}`);
  const isUnsure = onGitHub && !protection && !result.stateBranch;
  const text = [
    ...section("Wrote", result.written.join("\n")),
    ...section("Kept as they were", result.kept.join("\n")),
    ...(isUnsure
      ? [`If ${defaultBranch} is protected, run this again with --protected. With GH_TOKEN set, init looks for itself.`]
      : []),
    ...section("Next", steps.join("\n")),
  ];
  const { written, kept, action, stateBranch, statePath, nextSteps } = result;
  return {
    text: text.join("\n\n"),
    data: { written, kept, action, state: { branch: stateBranch, path: statePath }, next_steps: nextSteps },
  };
};
