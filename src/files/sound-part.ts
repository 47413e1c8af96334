import type { Bot } from "../core/definitions.ts";
import { nearest } from "../core/suggest.ts";
import { BOT_SCHEMA, readBot } from "./bot.ts";
import { readDocument, readYaml } from "./document.ts";
import { readSettings, SETTINGS_SCHEMA } from "./settings.ts";

// What can be read of a broken file. It serves to find the file's other problems, and nothing ever runs by it.

const SETTINGS_KEYS = Object.keys(SETTINGS_SCHEMA.entries);

/** Settings that can be read, and the keys that were meant but are `unread`. Broken ones lose their schedules too. */
export function soundSettings(file: string, bytes: Buffer): { bytes: Buffer; unread: string[] } {
  if (readSettings(file, bytes).value) return { bytes, unread: [] };
  const { data } = readYaml(file, bytes).value ?? {};
  if (!data) {
    const isMentioned = (key: string) => new RegExp(`^[^#\\n]*\\b${key}\\b`, "im").test(`${bytes}`);
    return { bytes: Buffer.from(""), unread: SETTINGS_KEYS.filter(isMentioned) };
  }
  const { schedules: _, ...rest } = data;
  const { text, left } = keepSound(rest, (lines) => readSettings(file, Buffer.from(lines)).value);
  return { bytes: Buffer.from(text), unread: left.flatMap((key) => nearest(key, SETTINGS_KEYS) ?? []) };
}

export function soundBot(file: string, id: string, bytes: Uint8Array): Bot | undefined {
  const { data = {} } = readDocument(file, bytes).value ?? {};
  const own = Object.fromEntries(Object.entries(data).filter(([key]) => Object.hasOwn(BOT_SCHEMA.entries, key)));
  const read = (lines: string) => readBot(file, id, Buffer.from(`---\n${lines}---\n`)).value;
  return read(keepSound(own, read).text);
}

/** Takes on one key after another, and leaves out those with which the text no longer reads. */
function keepSound(data: Record<string, unknown>, read: (lines: string) => unknown) {
  let text = "";
  const left: string[] = [];
  for (const [key, value] of Object.entries(data)) {
    const longer = `${text}${JSON.stringify(key)}: ${JSON.stringify(value)}\n`;
    if (read(longer)) text = longer;
    else left.push(key);
  }
  return { text, left };
}
