export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export type Clock = ReturnType<typeof virtualClock>;

/** Time moves only from one appointment to the next, and only once everything else is waiting. */
export function virtualClock(start: number) {
  const agenda: { at: number; action(): unknown }[] = [];
  const clock = {
    now: start,
    iso: (skew = 0) => new Date(clock.now + skew).toISOString(),
    after(ms: number, action: () => unknown): void {
      const at = clock.now + ms;
      agenda.splice(agenda.findLastIndex((other) => other.at <= at) + 1, 0, { at, action });
    },
    sleep: (ms: number) => new Promise<void>((resolve) => clock.after(ms, resolve)),
    /** Keeps the next appointment, and says whether there was one. */
    async step(): Promise<boolean> {
      const next = agenda.shift();
      if (!next) return false;
      clock.now = next.at;
      await next.action();
      await new Promise(setImmediate);
      return true;
    },
  };
  return clock;
}
