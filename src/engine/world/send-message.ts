import type { Trouble } from "../../channels/service.ts";
import { addressOf, resolveTarget, tokenOf } from "../../core/channels/address.ts";
import { bodyOf } from "../../core/channels/announce-gates.ts";
import type { Fact } from "../../core/facts.ts";
import { messageOf } from "../../core/failure.ts";
import type { Effect } from "../../core/plan.ts";
import type { Message } from "../../core/records.ts";
import { CHANNEL_FACTS } from "../../core/target.ts";
import { isRefusal } from "../../github/rest/refusal.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Surroundings } from "../runtime.ts";

/** Sends a message that this runner has claimed. Whatever goes wrong is a fact. */
export async function sendMessage(
  around: Surroundings,
  { message: id, until }: Extract<Effect, { kind: "send-message" }>,
  snapshot: Snapshot,
): Promise<Fact[]> {
  const { settings } = snapshot.definitions;
  const message = snapshot.state.messages.get(id);
  // A machine that slept past its claim may have been stood in for.
  if (!message || around.now() >= until) return [];
  const { redact, mask } = around.filter;
  const [title, text] = await Promise.all([redact(message.title), redact(bodyOf(message, snapshot.state))]);
  const trouble = await send(around, { ...message, ...resolveTarget(settings, message), title, text }, snapshot).catch(
    (error): Trouble => ({ error: messageOf(error), isRefusal: isRefusal(error, 403, 404, 410, 422) }),
  );
  if (!trouble) return [{ kind: "message-sent", id }];
  const error = mask(trouble.error).slice(0, 1000);
  around.onProgress({ kind: "warning", text: `A message to ${addressOf(settings, message)} was not sent. ${error}` });
  return [{ kind: "message-failed", id, until, ...trouble, error }];
}

async function send(around: Surroundings, message: Message, { definitions }: Snapshot): Promise<Trouble | undefined> {
  const { channel, to, title } = message;
  if (channel === "github" && around.forge) {
    const how = await (await import("../../github/send-result.ts")).sendResult(around.forge, message);
    return how === "lost" ? { error: `There is no issue ${to}.`, isRefusal: true } : undefined;
  }
  if (!to) return { error: `It names no chat. Set channels.${channel}.target in forgeline.yml.`, isRefusal: true };
  const text = [title, message.text].filter(Boolean).join("\n\n");
  if (CHANNEL_FACTS[channel].isConversation && around.tell) return around.tell(to, text).then(() => undefined);

  const { settings } = definitions;
  const token = tokenOf(settings, channel, around.env) ?? "";
  // An error about a malformed header or address would quote it, in a spelling that the filter may not know.
  if (!/^[!-~]+$/.test(token))
    return { error: "Its token holds a space or a line break. Replace it.", isRefusal: true };
  const { sendToService } = await import("../../channels/send-to-service.ts");
  const baseUrl = settings.channels[channel]?.baseUrl;
  return sendToService({ channel, baseUrl, token, to, text, from: message.parts_sent ?? 0 });
}
