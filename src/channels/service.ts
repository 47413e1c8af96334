/** An outside chat service. Each file in `services/` exports one as `service`. */
export interface Service {
  baseUrl: string;
  /** The most UTF-16 units in one message, after `escape`. */
  longest: number;
  /** Spells a text so that it shows as written. */
  escape(text: string): string;
  request(post: { token: string; to: string; text: string }): {
    path: string;
    headers?: Record<string, string>;
    body: object;
  };
  /** `body` is the answer's JSON, or empty if it had none. */
  read(answer: { status: number; body: Record<string, unknown> }): Trouble | undefined;
}

export interface Trouble {
  error: string;
  /** A sure "no", which waiting does not change. */
  isRefusal?: boolean;
  waitMs?: number;
}
