import { cacheHome } from "../files/cache-home.ts";
import { type Checkout, openCheckout } from "../store/git/open-checkout.ts";
import { cacheFileOf } from "../store/parse-cache.ts";
import { WORKING_TREE } from "../store/repository.ts";
import { type ReadSnapshot, type Snapshot, snapshotReader } from "../store/snapshot.ts";
import { assemble } from "./assemble.ts";
import { connectGitHub } from "./connect-github.ts";
import { guardSecrets } from "./guard-secrets.ts";
import { thisProcess } from "./processes.ts";
import type { Runtime, Surroundings } from "./runtime.ts";
import type { TickOutcome } from "./tick.ts";

export interface LocalOptions extends Pick<Surroundings, "env" | "onProgress"> {
  cwd: string;
  /** The local branches stand in for origin's. */
  local?: boolean;
  /** The first read follows with no wait in between. */
  readsAtOnce?: boolean;
  signal?: AbortSignal;
  role: Pick<Runtime["runner"], "takes" | "accepts">;
  /** What an embedding program lays over each snapshot, and adds to the world. */
  overlay?(snapshot: Snapshot): Snapshot;
  embedding?: Pick<Surroundings, "modelFor" | "childLifeMs" | "loop" | "adaptTools">;
}

/** The engine on a person's own machine. */
export interface LocalSquad {
  checkout: Checkout;
  runtime: Runtime;
  around: Surroundings;
  /** Who is at the machine: `@login` when GitHub vouches for it. */
  whoAmI(): Promise<string>;
  /** Sees to it that GitHub takes up what a tick has left due. A failure joins the tick's own. */
  handOff(outcome: TickOutcome): Promise<void>;
}

export async function openLocal(options: LocalOptions): Promise<LocalSquad> {
  const { env, overlay = (snapshot) => snapshot } = options;
  const checkout = await openCheckout(options.cwd, { local: options.local });
  const { forge, onGitHub } = await connectGitHub(checkout, env);
  // A local trial runs on the definitions as they are being edited, unless a bot wrote what is checked out.
  const isTrial = !checkout.shared && !checkout.currentBranch?.startsWith("forgeline/");
  const reader = snapshotReader(checkout, {
    cacheFile: cacheFileOf(checkout),
    definitionsAt: isTrial ? WORKING_TREE : undefined,
  });
  // Opening the checkout has just read its branches.
  let isFresh = options.readsAtOnce && !checkout.shared && (await checkout.tip(checkout.defaultBranch)) !== undefined;
  const read: ReadSnapshot = (how) => {
    const fetch = how.fetch && !isFresh;
    isFresh = false;
    return reader({ ...how, fetch }).then(overlay);
  };

  const assembled = assemble({
    ...guardSecrets(env, undefined, read),
    ...options.embedding,
    repository: checkout,
    env,
    forge,
    onGitHub,
    machine: async () => ({
      cacheHome: cacheHome(env),
      hide: [checkout.root],
      install: false,
    }),
    definitionsFolder: isTrial ? { dir: checkout.root } : undefined,
    signal: options.signal ?? new AbortController().signal,
    stoppedAs: "interrupted",
    onProgress: options.onProgress,
    runner: {
      ...options.role,
      holder: thisProcess(),
      wakes: false,
      // A trial's outbox is a copy of origin's, whose own runners send it.
      ...(checkout.originUrl && !checkout.shared && { reaches: () => false }),
    },
  });

  return {
    ...assembled,
    checkout,
    async whoAmI() {
      const login = await forge?.viewer().catch(() => undefined);
      return login ? `@${login}` : (await checkout.userName()).replace(/[@#`<]/g, "");
    },
    async handOff({ commits, snapshot, failures }) {
      // A push to the default branch starts the workflow by itself.
      if (commits.length === 0 || !hasDueWork(snapshot) || snapshot.branch === checkout.defaultBranch) return;
      await forge?.dispatch({}).catch((error: Error) => failures.push(error.message));
    },
  };
}

export function hasDueWork({ state }: Snapshot): boolean {
  return state.jobs.values().some(({ status }) => status === "queued") && !state.control.paused;
}
