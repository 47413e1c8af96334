import parseDuration from "parse-duration";

// The library skips what it does not know, so the whole text is held to units first.
const DURATION = /^(\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?) ?)+$/i;

/** In milliseconds. */
export function readDuration(typed: string): number | undefined {
  const ms = typed.length <= 60 && DURATION.test(typed) ? parseDuration(typed) : null;
  return ms === null ? undefined : Math.round(ms);
}
