export interface Bench {
  packageDir: string;
  /** An empty folder of the case's own. */
  dir: string;
  env: NodeJS.ProcessEnv;
  onClose(close: () => Promise<void>): void;
}

export interface Case {
  name: string;
  /** The ratio to `node -e 0` to stay within. */
  aim?: number;
  /** Gives a function that times one process. That function throws if the process did not do its work. */
  prepare(bench: Bench): Promise<() => Promise<{ ms: number; note?: string }>>;
}

/** Two ways to do one thing, timed against each other. */
export interface Comparison {
  name: string;
  aim: string;
  compare(bench: Bench): Promise<{ ms: number; against: number; result: string; isMet: boolean }>;
}
