import * as v from "valibot";
import { readTime } from "../core/deadlines.ts";
import { CHANNELS } from "../core/target.ts";
import { choice, count, scalar, text } from "./scalars.ts";

const maybe = v.optional;
const time = scalar("a time such as 2027-01-04T09:00:00Z", readTime);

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
  held_by: maybe(text),
});
