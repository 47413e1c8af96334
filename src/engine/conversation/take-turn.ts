import type { ModelMessage } from "ai";
import { DAY, isOlder, MINUTE } from "../../core/deadlines.ts";
import type { Bot } from "../../core/definitions.ts";
import { digest } from "../../core/digest.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import { limitsOf, worthOf } from "../../core/jobs/budget.ts";
import { NOTHING_SPENT } from "../../core/spend.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Shell } from "../../workspace/shell/shell.ts";
import type { FileView } from "../../workspace/workspaces.ts";
import type { Conversation, Desk } from "../agents/desk.ts";
import { newAgent } from "../agents/purse.ts";
import { runAgent } from "../agents/run-agent.ts";
import { stepRecorder } from "../agents/step-recorder.ts";
import { withWorkbench } from "../agents/workbench.ts";
import { botNamed } from "../operations/look-up.ts";
import { redactAll } from "../redact-all.ts";
import type { Submit, Surroundings } from "../runtime.ts";
import type { dayLedger } from "./day-ledger.ts";
import type { Memory } from "./memory.ts";
import { sendable } from "./sendable.ts";
import { trim } from "./trim.ts";

export const TURN_MS = 5 * MINUTE;
const MOST_MESSAGES = 50;
const MOST_CHILDREN = 20;

/** The person's end of a turn. The `path` of a file that is sent is absolute. */
export type Person = Pick<Conversation, "sendFile" | "decide" | "context" | "target">;

export interface Answer {
  /** The leader's reply, or what kept it from replying. */
  text: string;
  error?: string;
  timedOut: boolean;
}

export interface Turn {
  around: Surroundings;
  snapshot: Snapshot;
  submit: Submit;
  view: FileView;
  ledger: ReturnType<typeof dayLedger>;
  /** The turn changes it, and `save` stores it as it then is. */
  memory: Memory;
  save(): void;
  person: Person;
  by: string;
  turnMs?: number;
  mostMessages?: number;
}

export function leaderOf(snapshot: Snapshot): Bot {
  const { bots, settings } = snapshot.definitions;
  if (bots.size > 0 || snapshot.problems.length > 0) return botNamed(snapshot, settings.leader);
  throw new Failure("This repository has no bots. Run `forgeline init`, then commit and push.", {
    suggested: ["forgeline init"],
  });
}

/** Why the leader's model may not be called now. */
export function refusalOf({ snapshot, ledger }: Turn): Failure | undefined {
  const refused = (text: string) => new Failure(text, { exit: EXIT.refused });
  if (snapshot.state.control.paused) return refused("The squad is paused. `forgeline resume` lets it go on.");
  if (ledger.left(snapshot) > 0) return undefined;
  return refused("Today's budget is used up. It starts anew at midnight UTC, or raise limits.usd_per_day.");
}

export async function remember(turn: Turn, ...messages: ModelMessage[]): Promise<void> {
  const { memory, around, mostMessages = MOST_MESSAGES } = turn;
  memory.messages = trim([...memory.messages, ...(await redactAll(around.filter, messages))], mostMessages);
  turn.save();
}

/** Lets the leader answer what `memory` ends with. */
export async function takeTurn(turn: Turn): Promise<Answer> {
  const { around, snapshot, memory, ledger } = turn;
  const { definitions } = snapshot;
  const bot = leaderOf(snapshot);
  const allowance = ledger.left(snapshot);
  const agent = newAgent(
    {
      id: `conversation-${digest(memory.id).slice(0, 8)}`,
      bot,
      role: "leader",
      depth: 0,
      writes: false,
      isSync: false,
    },
    {
      ...limitsOf(definitions, { bot: bot.id, cost: NOTHING_SPENT, given: 0, allowance }),
      timeoutMs: turn.turnMs ?? bot.limits.timeoutMs ?? TURN_MS,
    },
  );
  const desk = deskOf(turn, bot);
  const { ending, messages, spend } = await runAgent(desk, agent, {
    ending: "reply",
    messages: async () => memory.messages,
    onEvent: stepRecorder(around, bot.id, []),
  });
  ledger.charge(worthOf(spend, definitions.settings.limits));
  memory.spawned = definitions.settings.limits.spawns - desk.spawns;
  const children = [...desk.children.values()].slice(-MOST_CHILDREN).map(({ job, messages }) => ({
    job,
    messages: trim(messages, turn.mostMessages ?? MOST_MESSAGES),
  }));
  memory.children = await redactAll(around.filter, children);

  // What the loop itself told the model, such as to wrap up, holds for this turn alone.
  const said = messages.slice(memory.messages.length).filter(({ role }) => role !== "user");
  const reply = ending.kind === "ended" && ending.value.kind === "finished" ? ending.value.summary : undefined;
  if (reply !== undefined && said.at(-1)?.role === "tool") said.push({ role: "assistant", content: reply });
  await remember(turn, ...said);

  if (reply !== undefined) return { text: await around.filter.redact(reply), timedOut: false };
  const timedOut = ending.kind === "capped" && Date.now() >= agent.deadline;
  const error = timedOut
    ? `The turn ran out of time after ${agent.limits.timeoutMs / 1000} seconds. Send another message to go on.`
    : await around.filter.redact("error" in ending ? ending.error : "The turn was interrupted.");
  return { text: error, error, timedOut };
}

function deskOf({ around, snapshot, submit, view, memory, save, person, by }: Turn, leader: Bot): Desk {
  const isFresh = ({ job }: Memory["children"][number]) =>
    !isOlder(job.ended ?? job.queued, around.childLifeMs ?? DAY, around.now());
  const children = memory.children.filter(isFresh).map((child) => ({ ...child, outside: new Set<string>() }));
  return {
    around,
    snapshot,
    submit,
    by,
    worktree: view,
    shell: scratchShell(around, snapshot, leader.id),
    signal: around.signal,
    todos: [],
    children: new Map(children.map((child) => [child.job.id, child])),
    spawns: snapshot.definitions.settings.limits.spawns - memory.spawned,
    started: 0,
    conversation: {
      ...person,
      sendFile: async ({ path, caption }) =>
        person.sendFile({
          path: await sendable(view, around.filter, path),
          caption: caption && (await around.filter.redact(caption)),
        }),
      follows: (job) => Object.hasOwn(memory.follows, job),
      follow(job) {
        memory.follows[job] = { ...memory.follows[job], open: true, since: around.now() };
        save();
      },
    },
  };
}

/** No command runs among the user's files. Each gets a copy of the default branch, which is then thrown away. */
function scratchShell(around: Surroundings, snapshot: Snapshot, label: string): Shell {
  const place = { label, writes: false, signal: around.signal };
  return {
    run: (command, options) => withWorkbench(around, snapshot, place, ({ shell }) => shell.run(command, options)),
    sandbox: () => Promise.reject(new Failure("A coding engine needs a job of its own.")),
    close: async () => {},
  };
}
