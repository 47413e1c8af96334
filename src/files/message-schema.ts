import * as v from "valibot";
import { CHANNELS } from "../core/target.ts";
import { choice, count, flag, text, time } from "./scalars.ts";

const maybe = v.optional;

export const messageSchema = v.object({
  channel: choice(CHANNELS),
  to: maybe(text),
  title: maybe(text, ""),
  created: time,
  gate: maybe(text),
  attempts: maybe(count, "0"),
  parts_sent: maybe(count),
  claim: maybe(v.object({ nonce: text, expires: time })),
  not_before: maybe(time),
  error: maybe(text),
  stopped: maybe(flag),
  held_by: maybe(text),
});
