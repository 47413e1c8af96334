/** The one filter that stands before every commit, comment, log, summary and prompt. */
export interface SecretFilter {
  /** The run's own secrets, for a runner that masks its log. */
  readonly values: readonly string[];
  /** Takes out the run's own secrets and their common encodings. */
  mask(text: string): string;
  /** `mask`, and anything else that has the shape of a key. */
  redact(text: string): Promise<string>;
  /** What `redact` would take out, without the secrets themselves. */
  find(text: string): Promise<{ line: number; what: string }[]>;
}
