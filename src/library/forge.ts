import { Failure, messageOf } from "../core/failure.ts";
import { describeProblem } from "../core/problem.ts";
import { openConversations } from "../engine/conversation/open-conversations.ts";
import { type Answer, leaderOf, type Person } from "../engine/conversation/take-turn.ts";
import { embed } from "./embed.ts";
import { type Address, addressOf, fileOf, outbound, wordsOf } from "./messages.ts";
import { programName } from "./program-name.ts";
import { retryModel } from "./squadforge/retry-model.ts";
import type { ForgeOptions, InboundMessage, Leader, MessageFile, OutboundMessage, Receive } from "./types.ts";

export async function forge(options: ForgeOptions): Promise<Leader> {
  const channels: ((receive: Receive) => unknown)[] = [];
  const underWay = new Set<Promise<unknown>>();
  let handler: ((message: OutboundMessage) => unknown) | undefined;
  /** What each channel gave back, from `start` until `stop`. */
  let connections: unknown[] | undefined;
  const first = await open();
  let engine: ReturnType<typeof open> | undefined = Promise.resolve(first);
  const { log } = first;

  async function open() {
    const stop = new AbortController();
    const embedded = await embed(options, stop.signal);
    const { appName } = options;
    const talks = openConversations(embedded.squad, {
      owner: { channel: "library", program: appName ?? programName(embedded.rootDir), isNamed: appName !== undefined },
      view: embedded.view,
      turnMs: options.maxRuntimeMs,
      mostMessages: options.maxMessagesPerSession,
      reach: (sessionId) => ({ ...personAt({ sessionId }), deliver: (answer) => deliver({ sessionId }, answer) }),
    });
    return { ...embedded, talks, stop };
  }

  function opened() {
    engine ??= open().catch((error) => {
      engine = undefined;
      throw error;
    });
    return engine;
  }

  function personAt(to: Address, file?: InboundMessage["file"], keep?: (file: MessageFile) => void): Person {
    return {
      context: { ...to, file },
      async sendFile(sent) {
        if (keep) return keep(fileOf(sent));
        if (!handler) throw new Failure("There is no channel to send a file through.");
        await handler(outbound(to, { text: sent.caption ?? "", timedOut: false }, fileOf(sent)));
      },
    };
  }

  async function deliver(to: Address, answer: Answer): Promise<void> {
    if (answer.error) log.error(`${to.sessionId}: ${answer.error}`);
    try {
      if (!handler) throw new Failure("sendMessage was given no function.");
      await handler(outbound(to, answer));
    } catch (error) {
      log.error(`A message to ${to.sessionId} was not delivered: ${messageOf(error)}`);
    }
  }

  function failed(cause: unknown): Answer {
    const findings = cause instanceof Failure ? cause.findings.map(describeProblem) : [];
    const error = first.squad.around.filter.mask([messageOf(cause), ...findings].join("\n"));
    return { text: error, error, timedOut: false };
  }

  function track<T>(work: Promise<T>): Promise<T> {
    const ended = work.catch(() => {}).finally(() => underWay.delete(ended));
    underWay.add(ended);
    return work;
  }

  async function answer(message: InboundMessage): Promise<void> {
    const to = addressOf(message);
    if (!connections) throw new Failure("The leader has stopped. Call start() first.");
    const reply = (answer: Answer) => deliver(to, answer);
    await opened()
      .then(({ talks }) => talks.say(to.sessionId, wordsOf(message), personAt(to, message.file), reply))
      .catch((error) => reply(failed(error)));
  }

  // A channel seldom awaits it, and a rejection would then end the program.
  const receive: Receive = (message) =>
    track(answer(message)).catch((error) => log.error(`A message was dropped: ${messageOf(error)}`));

  const connect = async (channel: (typeof channels)[number]) => {
    const made = connections;
    made?.push(await channel(receive));
  };
  // A channel may poll for ever, so nothing waits for it.
  const begin = (channel: (typeof channels)[number]) =>
    void connect(channel).catch((error) => log.error(`A channel failed: ${messageOf(error)}`));

  async function send(content: string, rest: InboundMessage = {}) {
    const to = addressOf({ ...rest, sessionKey: rest.sessionKey ?? "default" });
    const files: MessageFile[] = [];
    const person = personAt(to, rest.file, (file) => files.push(file));
    const answer = await (await opened()).talks.say(to.sessionId, wordsOf({ ...rest, content }), person);
    if (answer.error) log.error(`${to.sessionId}: ${answer.error}`);
    return { ...outbound(to, answer), response: answer.error ? null : answer.text, files };
  }

  const { id, name } = leaderOf(first.snapshot);
  const leader: Leader = {
    id,
    name,
    onMessage(channel) {
      channels.push(channel);
      if (connections) begin(channel);
      return leader;
    },
    sendMessage(given) {
      handler = given;
      return leader;
    },
    send: (content, rest) => track(send(content, rest)),
    async start() {
      const { talks, squad, isFolder } = await opened();
      if (isFolder) await retryModel(squad);
      if (connections) return leader;
      connections = [];
      talks.resume();
      talks.keepTime({
        fires: "all",
        everyMs: options.tickMs,
        holds: () => handler !== undefined,
        tell: (sessionId, text) => handler?.(outbound({ sessionId }, { text, timedOut: false })),
      });
      channels.forEach(begin);
      log.info(`${name} started.`);
      return leader;
    },
    async stop() {
      const made = connections ?? [];
      connections = undefined;
      try {
        for (const disconnect of made) if (typeof disconnect === "function") await disconnect();
      } finally {
        await Promise.all(underWay);
        const running = await engine;
        engine = undefined;
        running?.stop.abort();
        await running?.talks.settle();
      }
    },
  };
  return leader;
}
