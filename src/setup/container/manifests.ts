import { stringify } from "yaml";

export interface Deployment {
  name: string;
  /** Left out, the image is one that was built on the node or loaded into it. */
  image?: string;
  minutes: number;
  deadlineSeconds: number;
  env: Record<string, string>;
  secrets: string[];
}

/** No registry answers to it, so nobody else's image can be taken for this one. */
export const LOCAL_IMAGE = "localhost/forgeline:local";

const USER = 1000;

// Kubernetes reads YAML 1.1, in which a bare `on` or `no` is not text.
const manifest = (comment: string, value: object) =>
  `${comment.replace(/^/gm, "# ")}\n${stringify(value, { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0 })}`;

const labelsOf = (name: string) => ({ "app.kubernetes.io/name": "forgeline", "app.kubernetes.io/instance": name });

export function cronJob({ name, image, minutes, deadlineSeconds, env }: Deployment): string {
  const labels = labelsOf(name);
  const container = {
    name: "forgeline",
    image: image ?? LOCAL_IMAGE,
    imagePullPolicy: image ? "Always" : "Never",
    args: ["run"],
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    envFrom: [{ secretRef: { name } }],
    resources: { requests: { cpu: "250m", memory: "512Mi" }, limits: { memory: "2Gi" } },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
    volumeMounts: [{ name: "scratch", mountPath: "/tmp" }],
  };
  const pod = {
    restartPolicy: "Never",
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    terminationGracePeriodSeconds: 60,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: USER,
      runAsGroup: USER,
      seccompProfile: { type: "RuntimeDefault" },
    },
    containers: [container],
    volumes: [{ name: "scratch", emptyDir: {} }],
  };
  return manifest(
    "Runs Forgeline's tick. The state is in git: the scratch folder holds only a clone, and ends with the pod.\nA failed run is not retried, since the next tick finds the same work.",
    {
      apiVersion: "batch/v1",
      kind: "CronJob",
      metadata: { name, labels },
      spec: {
        schedule: minutes === 60 ? "0 * * * *" : `*/${minutes} * * * *`,
        concurrencyPolicy: "Forbid",
        startingDeadlineSeconds: minutes * 60,
        successfulJobsHistoryLimit: 1,
        failedJobsHistoryLimit: 3,
        jobTemplate: {
          spec: {
            backoffLimit: 0,
            activeDeadlineSeconds: deadlineSeconds,
            template: { metadata: { labels }, spec: pod },
          },
        },
      },
    },
  );
}

export function secretTemplate({ name, secrets }: Deployment): string {
  return manifest(
    "Copy this to secret.yaml, which git ignores, and fill in the copy. The first token must be able to push.\nOf the others, set those that your models and settings use.",
    {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name, labels: labelsOf(name) },
      type: "Opaque",
      stringData: Object.fromEntries(secrets.map((secret) => [secret, ""])),
    },
  );
}
