import { vi } from "vitest";

/** Waits until `check` passes, however long a busy machine takes. It ends before a `markedSleep` would by itself. */
export const eventually = (check, interval = 25) => vi.waitFor(check, { timeout: 90_000, interval });
