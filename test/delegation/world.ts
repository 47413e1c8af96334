import { newSquad } from "../support/cli.ts";

export { call, finish } from "../support/cli.ts";

const botFile = (name: string, tools: string) =>
  `---\ndescription: The ${name}.\ntools: [${tools}]\n---\nYou are BOT-${name}.\n`;
const TOOLS = "agents, askHuman, readFile, writeFile";

export const BOTS = Object.fromEntries(
  ["boss", "aide", "intern"].map((name) => [`bots/${name}.md`, botFile(name, TOOLS)]),
);

export const DELIVER = `name: deliver
start: ship
nodes:
  ship: { gate: pr, task: Merge the change, next: done }
  done: { terminal: true }
`;

/** Each token of output costs a thousandth of a dollar, and input is free. */
export const PRICED = 'models: { "local:small": { input_price: 0, output_price: 1000 } }';

export const spawnOf = (botHandle: string, mode: string, message = "Help.") => ({
  calls: [{ name: "spawnAgent", input: { botHandle, message, mode } }],
});

/**
 * Plays each bot's turns: a list, or one function for all. A turn is an answer of the model server's, plain text, or
 * a function of the request, which also has the `child` that was last spawned and the `last` thing that was said.
 */
export function play(bots) {
  return async (request) => {
    request.bot = /BOT-(\w+)/.exec(request.system)?.[1];
    request.child = [...request.results.join().matchAll(/"jobId":"([^"]+)"/g)].at(-1)?.[1];
    request.last = request.body.messages.at(-1).content;
    const script = bots[request.bot];
    const turn = Array.isArray(script) ? script[request.turn] : script;
    const answer = typeof turn === "function" ? await turn(request) : turn;
    return typeof answer === "string" ? { text: answer } : (answer ?? { status: 400 });
  };
}

/** A turn that calls a tool on the newest child. */
export const onChild =
  (name: string, input = {}) =>
  ({ child }) => ({ calls: [{ name, input: { jobId: child, ...input } }] });
export const AWAIT = onChild("checkAgentJob", { wait: true });

export async function squadOf(bots, { files = {}, ...options } = {}) {
  const squad = await newSquad({ ...options, files: { ...BOTS, ...files }, reply: play(bots) });
  return {
    ...squad,
    sync: (...more: string[]) => squad.json("spawn", "boss", "Do it.", "--sync", ...more),
    seenBy: (bot: string) => squad.model.requests.filter((request) => request.bot === bot),
    jobs: async () => (await squad.ok("job", "list", "--limit", "100")).jobs,
  };
}

/** A promise with its `open` beside it. */
export function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
