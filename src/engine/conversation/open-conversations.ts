import { join } from "node:path";
import { asData } from "../../agent/prompt/as-data.ts";
import { messageOf } from "../../core/failure.ts";
import type { FileView } from "../../workspace/workspaces.ts";
import { backgroundWork } from "../background-work.ts";
import type { LocalSquad } from "../open-local.ts";
import { checkMessage } from "../operations/spawn.ts";
import type { Submit } from "../runtime.ts";
import { tick } from "../tick.ts";
import { dayLedger } from "./day-ledger.ts";
import { followJobs } from "./follow-jobs.ts";
import { keepTime, type Timekeeping } from "./keep-time.ts";
import { memoriesIn } from "./memory.ts";
import { newsFor } from "./news.ts";
import { type Owner, placeOf } from "./owner.ts";
import { type Answer, leaderOf, type Person, refusalOf, remember, type Turn, takeTurn } from "./take-turn.ts";

/** A leader and its children could keep each other talking. After this many turns, news goes straight to the person. */
const MOST_WAKES = 10;

interface Options extends Pick<Turn, "turnMs" | "mostMessages"> {
  owner: Owner;
  view(): FileView;
  /** The person's end of a turn that news of a job starts. */
  reach(id: string): Person & { deliver(answer: Answer): Promise<void> };
}

interface Listening extends Pick<Timekeeping, "fires" | "everyMs"> {
  holds(id: string): boolean;
  /** If it throws, the message is tried again later. */
  tell(id: string, text: string): unknown;
}

/** Conversations that live on this machine, until the squad's `signal` is aborted. */
export function openConversations(squad: LocalSquad, { owner, view, reach, ...limits }: Options) {
  const { runtime, around, checkout } = squad;
  const warn = (text: string) => around.onProgress({ kind: "warning", text });
  const home = join(checkout.gitDir, "forgeline", "conversations");
  const { channel } = owner;
  const isTrial = checkout.originUrl !== undefined && !checkout.shared;
  const { folder, prefix } = placeOf(owner, home, isTrial);
  const memories = memoriesIn(folder, warn);
  const { track, idle } = backgroundWork((error) => warn(messageOf(error)));
  const jobs = followJobs(squad, { load: memories.load, wake, track });
  let by: Promise<string> | undefined;

  const submit: Submit = async (facts) => {
    const outcome = await tick(runtime, { facts, observe: false });
    await squad.handOff(outcome);
    outcome.failures.forEach(warn);
    return outcome.snapshot;
  };

  async function openTurn(id: string, person: Person): Promise<Turn> {
    const snapshot = await around.read({ fetch: true }).catch(async (error) => {
      const known = await around.read({ fetch: false });
      warn(`Going on with the state as last fetched. ${messageOf(error)}`);
      return known;
    });
    leaderOf(snapshot);
    const memory = memories.load(id);
    const save = () => {
      memories.save(memory);
      jobs.watch(memory);
    };
    by ??= squad.whoAmI();
    const ledger = dayLedger(home, around.now());
    return {
      ...limits,
      around,
      snapshot,
      submit,
      view: view(),
      ledger,
      memory,
      save,
      person: { ...person, target: { channel, to: prefix + id } },
      by: await by,
    };
  }

  function wake(id: string): Promise<void> {
    return memories.inTurn(id, async () => {
      if (around.signal.aborted) return;
      const { deliver, ...person } = reach(id);
      const turn = await openTurn(id, person);
      const { memory } = turn;
      const news = await newsFor(memory, around, turn.snapshot);
      if (news.length === 0) return;
      const before = structuredClone(memory.follows);
      const blocks = news.map(({ job, text }) => asData(job, text)).join("\n");
      const content = `News of jobs that you started. The person has not seen it.\n${blocks}`;
      await remember(turn, { role: "user", content });

      const isSilenced = refusalOf(turn) || ++memory.wakes > MOST_WAKES;
      const answer = isSilenced ? { text: "", timedOut: false } : await takeTurn(turn);
      // The news is still untold, so the next process takes it up.
      if (answer.error && around.signal.aborted) return;
      for (const { job, mark, isLast } of news) {
        const { since = around.now() } = memory.follows[job] ?? {};
        const wasFollowedUp = since !== before[job]?.since;
        memory.follows[job] = { since, told: mark, open: !isLast || wasFollowedUp };
      }
      turn.save();
      const plain = isSilenced || answer.error ? news.map(({ text }) => text) : [];
      await deliver({ ...answer, text: [...plain, answer.text].filter(Boolean).join("\n\n") });
    });
  }

  return {
    /** One turn. `deliver` has run before the conversation's next turn starts. It throws if the turn cannot start. */
    say(id: string, text: string, person: Person, deliver?: (answer: Answer) => Promise<void>): Promise<Answer> {
      return memories.inTurn(id, async () => {
        checkMessage(text);
        const turn = await openTurn(id, person);
        const refusal = refusalOf(turn);
        if (refusal) throw refusal;
        Object.assign(turn.memory, { wakes: 0, spawned: 0 });
        await remember(turn, { role: "user", content: text });
        const answer = await takeTurn(turn);
        await deliver?.(answer);
        return answer;
      });
    },
    /** Takes up the jobs that one conversation, or every one, was waiting for. */
    resume(id?: string): void {
      for (const memory of id === undefined ? memories.all() : [memories.load(id)])
        jobs.watch(memory, { observe: true });
    },
    /** Starts to deliver the outbox's messages for these conversations. */
    keepTime({ holds, tell, ...pace }: Listening): void {
      keepTime(squad, {
        ...pace,
        track,
        holds: ({ channel: theirs, to = "" }) =>
          theirs === channel && to.startsWith(prefix) && holds(to.slice(prefix.length)),
        async tell(to, text) {
          const id = to.slice(prefix.length);
          await tell(id, text);
          // The person may well answer it, so the leader has to know of it.
          const content = `The person has just been sent this.\n${asData("a scheduled result", text)}`;
          track(memories.inTurn(id, async () => remember(await openTurn(id, reach(id)), { role: "user", content })));
        },
      });
    },
    forget: (id: string) => memories.inTurn(id, async () => memories.forget(id)),
    awaited: (id: string) => Object.entries(memories.load(id).follows).flatMap(([job, { open }]) => (open ? job : [])),
    /** Until no job runs in this process and no news is being told. */
    settle: idle,
  };
}
