/** Stands in for `node:timers/promises`. The product only waits between tries, and the network already takes time. */
export async function setTimeout(): Promise<void> {}
export const setImmediate = setTimeout;
