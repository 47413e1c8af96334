/** Work that nobody awaits where it starts. Its errors go to `onError`. */
export function backgroundWork(onError: (error: unknown) => void) {
  const pending = new Set<Promise<unknown>>();
  return {
    track(work: Promise<unknown>): void {
      const tracked: Promise<unknown> = work.catch(onError).finally(() => pending.delete(tracked));
      pending.add(tracked);
    },
    /** Resolves once all of it has ended, with whatever it started meanwhile. */
    async idle(): Promise<void> {
      while (pending.size > 0) await Promise.all(pending);
    },
  };
}
