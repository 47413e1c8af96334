import { Buffer } from "node:buffer";
import { collectorSecrets } from "./collector-secrets.ts";

const MIN_LENGTH = 8;
const SECRET_PART =
  /^((API|ACCESS|SECRET|PRIVATE)?KEY|(AUTH)?TOKEN|SECRET|(PG)?PASSWORD|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|PAT|AUTH)$/;
/** `TOKEN_URL` and `KEY_FILE` say where a secret is, and `GIT_CONFIG_KEY_0` names a setting. */
const ABOUT_A_SECRET = /_(URL|FILE|PATH|DIR|SOCK|NAME|TYPE|ENV)$|^GIT_CONFIG_KEY_/;
const PLAIN_WORD =
  /^(true|false|enabled|disabled|required|optional|undefined|password|postgres|changeme|placeholder|unlimited)$/i;
const PATH = /^(~|\.{1,2})\/|^[A-Za-z]:\\|^(\/[\w.@-]+)+\/?$/;

/** A base64 secret may start with a slash, but it is a long run that mixes cases and digits. */
function isPath(value: string): boolean {
  const random = /^[A-Za-z\d/]{24,}$/.test(value) && /[A-Z].*[A-Z]/.test(value) && /\d/.test(value);
  return PATH.test(value) && !random;
}

function looksSecret(name: string, value: string): boolean {
  const upper = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toUpperCase()
    .replaceAll("-", "_");
  const named = upper.split("_").some((part) => SECRET_PART.test(part)) && !ABOUT_A_SECRET.test(upper);
  return named && !PLAIN_WORD.test(value) && !isPath(value);
}

export function ownSecrets(env: Record<string, string | undefined>, extra: string[]): string[] {
  const found = Object.entries(env).flatMap(([name, value = ""]) =>
    looksSecret(name, value.trim()) ? [value] : collectorSecrets(name, value),
  );
  return [...new Set([...extra, ...found].map((value) => value.trim()))].filter((value) => value.length >= MIN_LENGTH);
}

/** The secret as it is, and as it looks inside text that was encoded. */
export function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const hex = bytes.toString("hex");
  const uri = encodeURIComponent(bytes.toString());
  const form = new URLSearchParams({ "": secret }).toString().slice(1);
  const json = JSON.stringify(secret).slice(1, -1);
  const base64 = [bytes.toString("base64"), ...[0, 1, 2].map((offset) => base64Within(bytes, offset))];
  const base64url = [
    bytes.toString("base64url"),
    ...base64.map((text) => text.replaceAll("+", "-").replaceAll("/", "_")),
  ];
  return [
    ...new Set([secret, hex, hex.toUpperCase(), uri, form, json, json.replaceAll("/", "\\/"), ...base64, ...base64url]),
  ];
}

/** The base64 characters that depend on these bytes alone, when `offset` other bytes come before them. */
function base64Within(bytes: Buffer, offset: number): string {
  const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
  return encoded.slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6));
}
