import { join, relative, resolve } from "node:path";
import { EXIT } from "../../core/failure.ts";
import { shellWord } from "../../core/shell-word.ts";
import { LOCAL_IMAGE } from "../../setup/container/manifests.ts";
import { planDeployment } from "../../setup/container/plan-deployment.ts";
import { writePackage } from "../../setup/container/write-package.ts";
import { type Run, textOption } from "../command.ts";
import { openCopy } from "../open/copy.ts";
import { PACKAGE_DIR } from "../package-dir.ts";
import { timeOption } from "../time-option.ts";

const SANDBOX = {
  isolated:
    "A restricted pod may not create the user namespaces that the sandbox needs. So bash, `setup`, `check`, run nodes and coding engines are refused there. If the repository has the Action too, the pod leaves those jobs to it. See docs/self-hosting.md.",
  none: "With `sandbox: none`, the bots' commands run as the pod's own user. They can read every key in the Secret, and reach whatever the pod can.",
};

export const packageCommand: Run = async (invocation) => {
  const { cwd, env, options } = invocation;
  const { checkout, snapshot } = await openCopy(invocation, { tryEdits: true });

  const wishes = {
    repository: textOption(invocation, "repository") ?? checkout.originUrl,
    image: textOption(invocation, "image"),
    everyMs: timeOption(invocation, "every", "5m"),
  };
  const deployment = planDeployment(snapshot.definitions, wishes, env);
  const out = textOption(invocation, "out");
  const dir = out ? resolve(cwd, out) : join(checkout.root, "deploy/forgeline");
  const { written, kept } = writePackage(deployment, { dir, packageDir: PACKAGE_DIR, force: options.force === true });

  const { name, image, secrets } = deployment;
  const at = (file: string) => shellWord(relative(cwd, join(dir, file)) || ".");
  const sandbox = SANDBOX[snapshot.definitions.settings.sandbox.kind];
  const steps = [
    `docker build -t ${image ?? LOCAL_IMAGE} ${at(".")}`,
    image ? `docker push ${image}` : `kind load docker-image ${LOCAL_IMAGE}    # for a registry, give --image`,
    `cp -n ${at("secret.yaml.example")} ${at("secret.yaml")}    # and fill in ${secrets[0]} and your model's key`,
    `kubectl apply -f ${at("secret.yaml")} -f ${at("cronjob.yaml")}`,
  ];
  return {
    text: `Wrote to ${at(".")}: ${written.join(", ")}\n\n${steps.map((step) => `  ${step}`).join("\n")}\n\n${sandbox}`,
    data: { dir, name, image: image ?? LOCAL_IMAGE, written, kept, sandbox },
    ...(kept.length > 0 && {
      exit: EXIT.conflict,
      error: `Kept as found, although this run would write otherwise: ${kept.join(", ")}. --force replaces what differs.`,
    }),
  };
};
