import { randomUUID } from "node:crypto";
import type { CommandGiven } from "../core/facts.ts";
import { whyNotHere } from "../engine/agents/model-for.ts";
import { answerGate } from "../engine/operations/answer.ts";
import { jobNamed } from "../engine/operations/read-jobs.ts";
import { ownKey, spawn } from "../engine/operations/spawn.ts";
import { startProject } from "../engine/operations/start-project.ts";
import { abortJob, steer } from "../engine/operations/steer.ts";
import { addTodo, setTodo } from "../engine/operations/todos.ts";
import { validate } from "../engine/operations/validate.ts";
import type { Runtime } from "../engine/runtime.ts";
import { type TickOutcome, tick } from "../engine/tick.ts";
import { gateView, jobView, projectView } from "../engine/views.ts";
import { embed } from "./embed.ts";
import type { Squad, SquadOptions } from "./types.ts";

export async function openSquad(options: SquadOptions): Promise<Squad> {
  const { squad, log, isFolder } = await embed(options);
  const { runtime, around } = squad;
  const by = await squad.whoAmI();
  const read = () => runtime.read({ fetch: true });

  async function conclude(outcome: TickOutcome): Promise<void> {
    await squad.handOff(outcome);
    for (const failure of outcome.failures) log.warn(failure);
  }
  async function concluded<T extends { outcome: TickOutcome }>(operation: Promise<T>): Promise<T> {
    await conclude((await operation).outcome);
    return operation;
  }
  const command = (command: CommandGiven["command"]) => (project?: string) =>
    steer(runtime, { command, project, by }).then(conclude);

  return {
    async status() {
      const { state, problems } = await read();
      return {
        paused: state.control.paused,
        projects: [...state.projects.values()].map(projectView),
        todos: structuredClone([...state.todos.values()]),
        jobs: [...state.jobs.values()].map(jobView),
        gates: [...state.gates.values()].map(gateView),
        findings: problems,
      };
    },
    validate: async () => (isFolder ? (await read()).problems : validate(await read())),
    async run() {
      const accepts: Runtime["runner"]["accepts"] = (job, snapshot) => {
        const reason = whyNotHere(job, around, snapshot);
        if (reason) log.warn(`${job.id} cannot run here. ${reason}`);
        return !reason;
      };
      const runner = { ...runtime.runner, takes: "all" as const, accepts, nonce: randomUUID() };
      const outcome = await tick({ ...runtime, runner }, { observe: true });
      await conclude(outcome);
      return outcome.commits.flatMap(({ plan }) => plan.finished.jobs).map(jobView);
    },
    startProject: async (request) =>
      projectView((await concluded(startProject(runtime, { ...request, key: randomUUID(), by }))).project),
    addTodo: async (todo) => (await concluded(addTodo(runtime, { ...todo, key: randomUUID() }, by))).todo,
    setTodo: async (id, fields) => (await concluded(setTodo(runtime, id, fields, by))).todo,
    async spawn({ bot, message, key: given }) {
      const key = given === undefined ? randomUUID() : ownKey(given);
      return (await concluded(spawn(runtime, { bot, message, key, by }))).job;
    },
    job: async (id) => jobView(await jobNamed(runtime, await read(), id)),
    abortJob: (id) => abortJob(runtime, id, by).then(conclude),
    answerGate: async ({ gate, verdict, words = "" }) =>
      gateView((await concluded(answerGate(runtime, around, { gate, verdict, words, by }))).gate),
    pause: command("pause"),
    resume: command("resume"),
    cancel: command("cancel"),
  };
}
