export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

/** A job is cut off this long after its `timeout`, the soft deadline. */
export const HARD_DEADLINE_GRACE_MS = MINUTE;

/** Time for a claim's holder to prepare its worktree and to push its result. */
export const CLAIM_MARGIN_MS = 5 * MINUTE;

/** A dispatch that has started no run by then is taken for lost. */
export const WAKE_STALE_MS = 10 * MINUTE;

/** The run that commits a gate or a notice has this long to show it before another run steps in. */
export const ACT_STALE_MS = 2 * MINUTE;

/** How far back a sweep looks for a `/forge` whose event was lost. */
export const REQUEST_WINDOW_MS = 7 * DAY;

/** The longest that a finished project stays in place. It is as long as GitHub lets a run be repeated. */
export const ARCHIVE_AFTER_MS = 30 * DAY;

export function later(time: string, ms: number): string {
  return new Date(Date.parse(time) + ms).toISOString();
}

export function isOlder(time: string, ms: number, now: string): boolean {
  return Date.parse(now) - Date.parse(time) >= ms;
}

/** A time that starts with its date, as an ISO string. */
export function readTime(typed: string): string | undefined {
  return /^\d{4}-\d\d-\d\d/.test(typed) && Date.parse(typed) ? new Date(typed).toISOString() : undefined;
}

/** A longer timer would fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
