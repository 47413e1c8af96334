import type { Command } from "../command.ts";
import { writes } from "./shared-options.ts";

export const HOSTING_COMMANDS: Command[] = [
  {
    name: "serve",
    access: "terminal",
    summary: "Keep ticking, run the jobs here, and take requests over HTTP. Needs FORGELINE_TOKEN",
    example: "forgeline serve --port 4780",
    options: {
      host: { value: "ADDRESS", help: "Where to listen. Left out, 127.0.0.1" },
      port: { value: "NUMBER", help: "The port, or 0 for a free one. Left out, 4780" },
      every: { value: "TIME", help: "The time between ticks. Left out, 30s" },
      grace: { value: "TIME", help: "How long jobs may go on after SIGTERM before they are freed. Left out, 5s" },
      ...writes,
    },
    load: async () => (await import("../commands/serve.ts")).serve,
  },
  {
    name: "package",
    access: "terminal",
    summary: "Write a Dockerfile and Kubernetes manifests that run the tick in a cluster",
    example: "forgeline package --image registry.example.com/team/forgeline:1",
    options: {
      image: { value: "NAME", help: "Where you will push the image. Left out, it must be on the node" },
      every: { value: "TIME", help: "The time between ticks, from 1m to 60m. Left out, 5m" },
      repository: { value: "URL", help: "The https address that the pod clones. Left out, origin's" },
      out: { value: "FOLDER", help: "Where to write them. Left out, deploy/forgeline" },
      force: { help: "Replace the files that differ from what would be written" },
    },
    load: async () => (await import("../commands/package.ts")).packageCommand,
  },
];
