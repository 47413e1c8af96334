import { call, finish, GREET, newSquad } from "../support/cli.ts";
import { flow } from "../support/hosted.ts";

export const WORK = "forgeline/greet";
export const TASK = { bot: "worker", task: "Do the work." };
export const STOP = { gate: "issue", task: "Look" };

export const backTo = (next, failure) => [
  { exit_code: 0, next },
  { exit_code: "failure", next: failure },
];

/** One reply that writes the files and finishes. */
export const writing = (files, ending = {}) => ({
  calls: [
    ...Object.entries(files).flatMap(([path, content]) => call("writeFile", { path, content }).calls),
    ...finish(ending).calls,
  ],
});

/** The project `greet` in a local repository, on a workflow of these nodes, with a worker that has a shell. */
export function squadOn(nodes, { files = {}, ...options } = {}) {
  const worker = "---\nname: Worker\ndescription: Works.\ntools: [writeFile, bash]\n---\nYou do the work.\n";
  return newSquad({ workflow: flow(nodes), files: { ...GREET, "bots/worker.md": worker, ...files }, ...options });
}

/** Holds each caller until `count` have come, which they can only do if they run at the same time. */
export function meeting(count) {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  let left = count;
  return () => {
    if (--left === 0) open();
    return opened;
  };
}
