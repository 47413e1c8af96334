import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { MODEL_KEY, newSquad } from "../support/cli.ts";
import { startKubernetes } from "../support/kubernetes.ts";
import { writeFiles } from "../support/scratch.ts";

const OUT = "deploy/forgeline";

async function squadAt(origin: string, options = {}) {
  const squad = await newSquad(options);
  squad.git("remote", "add", "origin", origin);
  const file = (name: string) => squad.read(`${OUT}/${name}`);
  return { ...squad, file, pod: () => parse(file("cronjob.yaml")).spec.jobTemplate.spec.template.spec };
}

test("a real API server accepts the manifests, and the pod at the restricted level", async (context) => {
  const send = await startKubernetes(context);
  const squad = await squadAt(`git@github.com:Acme_Corp/${"long.name-".repeat(6)}shop.git`);
  await squad.ok("package");
  const labels = {
    "pod-security.kubernetes.io/enforce": "restricted",
    "pod-security.kubernetes.io/warn": "restricted",
  };
  const create = (path, kind, metadata, spec?) =>
    send(path, JSON.stringify({ apiVersion: "v1", kind, metadata, spec }));
  const inside = "namespaces/squad";
  await create("/api/v1/namespaces", "Namespace", { name: "squad", labels });
  await create(`/api/v1/${inside}/serviceaccounts`, "ServiceAccount", { name: "default" });

  const accepted = { status: 201, warning: undefined };
  expect(await send(`/api/v1/${inside}/secrets`, squad.file("secret.yaml.example"))).toMatchObject(accepted);
  const cronJob = await send(`/apis/batch/v1/${inside}/cronjobs`, squad.file("cronjob.yaml"));
  expect(cronJob).toMatchObject(accepted);
  expect(JSON.parse(cronJob.body).spec).toMatchObject({ concurrencyPolicy: "Forbid", schedule: "*/5 * * * *" });

  // The level is enforced on pods alone, and the second one shows that it is on.
  const pod = await create(`/api/v1/${inside}/pods`, "Pod", { name: "tick" }, squad.pod());
  expect(pod).toMatchObject(accepted);
  expect(JSON.parse(pod.body).spec.volumes).toEqual([{ name: "scratch", emptyDir: {} }]);
  const lax = await create(`/api/v1/${inside}/pods`, "Pod", { name: "lax" }, { ...squad.pod(), securityContext: {} });
  expect(lax).toMatchObject({ status: 403, body: expect.stringContaining("violates PodSecurity") });
});

test("what is written holds no credential, names no image of ours, and keeps the real Secret out of git", async () => {
  const squad = await squadAt("https://alice:dummy-password@git.example.com/team/shop.git");
  const { sandbox } = await squad.ok("package");
  expect(sandbox).toContain("are refused there");
  const { stringData, metadata } = parse(squad.file("secret.yaml.example"));
  expect(stringData).toMatchObject({ GIT_TOKEN: "", MODEL_KEY: "" });
  expect(squad.pod().containers[0]).toMatchObject({
    image: "localhost/forgeline:local",
    imagePullPolicy: "Never",
    env: [{ name: "FORGELINE_REPOSITORY", value: "https://git.example.com/team/shop.git" }],
    envFrom: [{ secretRef: { name: metadata.name } }],
  });

  writeFiles(squad.dir, { [`${OUT}/secret.yaml`]: MODEL_KEY });
  squad.git("add", "-A");
  expect(squad.git("diff", "--cached")).not.toMatch(new RegExp(`dummy-password|${MODEL_KEY}|npx|npm i|dist/chunks`));
});

test("an edited file is kept unless forced, and a folder of the user's is never replaced", async () => {
  const squad = await squadAt("https://github.com/acme/shop", { settings: "sandbox: none" });
  expect((await squad.ok("package")).sandbox).toContain("can read every key");
  writeFiles(squad.dir, { [`${OUT}/Dockerfile`]: "FROM mine\n" });
  const flags = ["--image", "registry.example.com/shop:2", "--every", "1h"];
  expect(await squad.json("package", ...flags)).toMatchObject({ exit_code: 3, kept: ["Dockerfile", "cronjob.yaml"] });
  expect(squad.file("Dockerfile")).toBe("FROM mine\n");
  await squad.ok("package", ...flags, "--force");
  expect(squad.pod().containers[0]).toMatchObject({ image: flags[1], imagePullPolicy: "Always" });

  writeFiles(squad.dir, { "mine/forgeline-package/notes.md": "Mine.\n" });
  expect((await squad.json("package", "--out", "mine", "--force")).error).toContain(
    "not a folder that Forgeline wrote",
  );
  expect(readdirSync(join(squad.dir, "mine"), { recursive: true })).toHaveLength(2);
});

test("what a pod could not use is refused before anything is written", async () => {
  const squad = await squadAt("git@git.example.com:team/shop.git");
  const address = ["--repository", "https://git.example.com/team/shop"];
  expect((await squad.json("package")).error).toContain("--repository");
  expect((await squad.json("package", ...address, "--every", "7m")).error).toContain("5m, 6m, 10m");
  expect((await squad.json("package", ...address, "--image", "a b")).error).toContain("not an image's name");
  writeFiles(squad.dir, { "forgeline.yml": "limits: 3\n" });
  expect((await squad.json("package", ...address)).error).toContain("until forgeline.yml is fixed");
  expect(squad.git("status", "--short")).toBe(" M forgeline.yml");
});
