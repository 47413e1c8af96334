export interface Bench {
  packageDir: string;
  /** An empty folder of the case's own. */
  dir: string;
  env: NodeJS.ProcessEnv;
  /** Whether to run other tools beside ours. */
  withPeers: boolean;
  onClose(close: () => Promise<void>): void;
}

/** Gives a function that times one process. That function throws if the process did not do its work. */
export type Prepare = (bench: Bench) => Promise<() => Promise<{ ms: number; note?: string }>>;

export interface Case {
  name: string;
  /** The ratio to `node -e 0` to stay within. */
  aim?: number;
  prepare: Prepare;
  /** Another tool, at the same work. */
  peer?: { name: string; prepare: Prepare };
}

/** Two ways to do one thing, timed against each other. */
export interface Comparison {
  name: string;
  aim: string;
  compare(bench: Bench): Promise<{ ms: number; against: number; result: string; isMet: boolean }>;
}

/** Anything else that is counted or measured once. */
export interface Figure {
  name: string;
  aim: string;
  measure(bench: Bench): Promise<{ result: string; peer?: string; isMet?: boolean }>;
}
