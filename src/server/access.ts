import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { HTTPException } from "hono/http-exception";
import { MINUTE } from "../core/deadlines.ts";
import { Failure } from "../core/failure.ts";

const LINK_LIFE_MS = 10 * MINUTE;
const SESSION_LIFE_MS = 12 * 60 * MINUTE;
const MOST_PASSES = 1000;

/** A redirect would not carry a SameSite=Strict cookie when the link was followed from another site. */
const ONWARD = '<!doctype html><meta http-equiv="refresh" content="0; url=./"><a href="./">Continue</a>';

const hashOf = (text: string) => createHash("sha256").update(text).digest();

/** Only from the environment, where the secret filter finds it and no list of processes shows it. */
export function tokenIn(env: NodeJS.ProcessEnv): string {
  const token = env.FORGELINE_TOKEN?.trim() ?? "";
  if (/^[!-~]{16,}$/.test(token)) return token;
  throw new Failure(
    `FORGELINE_TOKEN ${token ? "must have 16 or more ASCII characters and no space" : "is not set"}. Whoever sends it can start jobs and spend your money, so make it random.`,
    { suggested: ["export FORGELINE_TOKEN=$(openssl rand -hex 32)"] },
  );
}

/** Who may ask: the bearer token may do anything, and a browser that followed a link may read. */
export function openAccess(token: string) {
  const expected = hashOf(token);
  const [links, sessions] = [passes(LINK_LIFE_MS), passes(SESSION_LIFE_MS)];

  const guard: MiddlewareHandler = (c, next) => {
    const sent = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    const reads = c.req.method === "GET" || c.req.method === "HEAD";
    if (timingSafeEqual(hashOf(sent), expected) || (reads && sessions.has(getCookie(c, cookieName(c))))) return next();
    c.header("www-authenticate", 'Bearer realm="forgeline"');
    throw new HTTPException(401, {
      message: 'Send the server\'s token as "Authorization: Bearer <token>". For a browser, POST /login gives a link.',
    });
  };

  return {
    guard,
    /** It works once, so what a browser's history or a proxy's log keeps of it is worthless. */
    newLink: () => `/login?code=${links.issue()}`,
    followLink(c: Context) {
      if (!links.spend(c.req.query("code"))) {
        throw new HTTPException(401, { message: "This link is used or too old. POST /login gives another." });
      }
      setCookie(c, cookieName(c), sessions.issue(), {
        httpOnly: true,
        sameSite: "Strict",
        secure: c.req.header("x-forwarded-proto") === "https",
        maxAge: SESSION_LIFE_MS / 1000,
      });
      return c.html(ONWARD);
    },
  };
}

export type Access = ReturnType<typeof openAccess>;

/** Browsers share a host's cookies among its ports, so two servers would sign each other's visitors out. */
function cookieName(c: Context): string {
  return `forgeline${new URL(c.req.url).port}`;
}

/** Random texts that are good for a while. They are found by their hashes, so a look-up's time tells nothing. */
function passes(lifeMs: number) {
  const ends = new Map<string, number>();
  const keyOf = (pass = "") => hashOf(pass).toString("hex");
  const has = (pass?: string) => (ends.get(keyOf(pass)) ?? 0) > Date.now();
  return {
    has,
    spend: (pass?: string) => has(pass) && ends.delete(keyOf(pass)),
    issue(): string {
      const [oldest = ""] = ends.keys();
      if (ends.size >= MOST_PASSES) ends.delete(oldest);
      const pass = randomBytes(32).toString("base64url");
      ends.set(keyOf(pass), Date.now() + lifeMs);
      return pass;
    },
  };
}
