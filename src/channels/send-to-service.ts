import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/failure.ts";
import { withoutControls } from "../core/plain-text.ts";
import type { Channel } from "../core/target.ts";
import type { Service, Trouble } from "./service.ts";
import { splitText } from "./split-text.ts";

/** The services allow about one message a second in a chat. */
const PACE_MS = 1000;
const REQUEST_MS = 15_000;
/** No part is begun after this long. */
const SENDING_MS = 45_000;
/** How long it sits out rate limits, in all. A longer wait is left to a later tick. */
const PATIENCE_MS = 5000;

export interface Sending {
  channel: Channel;
  baseUrl?: string;
  token: string;
  to: string;
  text: string;
  /** How many parts an earlier try got through. */
  from: number;
}

const lastPosted = new Map<string, number>();

/** It never throws. A trouble comes with the number of parts that have arrived. */
export async function sendToService(sending: Sending): Promise<(Trouble & { parts: number }) | undefined> {
  const { service }: { service: Service } = await import(`./services/${sending.channel}.ts`);
  const texts = splitText(withoutControls(sending.text), service);
  const chat = `${sending.channel} ${sending.to}`;
  const deadline = Date.now() + SENDING_MS;
  let waited = 0;
  for (let parts = sending.from; parts < texts.length;) {
    if (Date.now() > deadline) return { error: "The service is too slow to take all its parts at once.", parts };
    await sleep(Math.max(0, (lastPosted.get(chat) ?? 0) + PACE_MS - Date.now()));
    const trouble = await post(service, sending, texts[parts] ?? "");
    lastPosted.set(chat, Date.now());
    waited += trouble?.waitMs ?? 0;
    if (!trouble) parts++;
    else if (trouble.waitMs && waited <= PATIENCE_MS) await sleep(trouble.waitMs);
    else return { ...trouble, parts };
  }
  return undefined;
}

async function post(service: Service, { baseUrl, token, to }: Sending, text: string): Promise<Trouble | undefined> {
  const { path, headers, body } = service.request({ token, to, text });
  try {
    const response = await fetch(`${(baseUrl ?? service.baseUrl).replace(/\/+$/, "")}${path}`, {
      method: "POST",
      headers: { "content-type": "application/json; charset=utf-8", ...headers },
      body: JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(REQUEST_MS),
    });
    const trouble = service.read({ status: response.status, body: Object(await response.json().catch(() => ({}))) });
    const asked = Number(response.headers.get("retry-after")) * 1000;
    return trouble && { ...trouble, waitMs: trouble.waitMs ?? (asked > 0 ? asked : undefined) };
  } catch (error) {
    return { error: `The service gave no answer (${messageOf((error as Error).cause ?? error)}).` };
  }
}
