import { randomUUID } from "node:crypto";
import type { HonoRequest } from "hono";
import * as v from "valibot";
import { Failure } from "../core/failure.ts";
import { ownKey } from "../engine/operations/spawn.ts";
import { fields } from "../files/check.ts";

const EXAMPLE = '{"botId": "project-thinker", "message": "Review the README", "mode": "async"}';

const runSchema = fields({
  botId: v.pipe(v.string("must be text."), v.trim()),
  message: v.nullish(v.string("must be text."), ""),
  mode: v.nullish(v.picklist(["sync", "async"], 'must be "sync" or "async".'), "async"),
  key: v.optional(v.unknown()),
});

/** The body of POST /orchestrator/run. It is read as JSON whatever its type says, since `curl -d` names another. */
export async function readRun(request: HonoRequest) {
  const text = await request.text();
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    // The parser's own message quotes the body.
    throw new Failure(`The body is not JSON. Send one such as ${EXAMPLE}.`);
  }
  const read = v.safeParse(runSchema, body, { message: "is missing." });
  if (!read.success) {
    const faults = read.issues.slice(0, 5).map(({ path, message }) => {
      return path ? `"${String(path[0].key).slice(0, 60)}" ${message}` : "The body is not an object.";
    });
    throw new Failure(`${faults.join(" ")} A right body is ${EXAMPLE}.`);
  }
  const { botId, message, mode, key } = read.output;
  const given = key ?? request.header("idempotency-key");
  return { bot: botId, message, mode, key: given === undefined ? randomUUID() : ownKey(given) };
}
