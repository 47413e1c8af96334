import type { IncomingHttpHeaders } from "node:http";

export interface Incoming {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** Whose token it carries, if a known one. */
  login: string | undefined;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  /** Anything but text and bytes is sent as JSON. */
  body?: unknown;
}
