// The main step saves both when it gets to its end, and then there is nothing to load or do.
if (process.env.STATE_working && !process.env.STATE_finished) import("./clean-up.ts").then(({ cleanUp }) => cleanUp());

export {};
