import type { Target } from "../target.ts";

/** A text that is owed to a channel. It is in the outbox until it has arrived, or a person has given it up. */
export interface Message extends Target {
  id: string;
  title: string;
  created: string;
  /** The gate that it tells of. It is dropped when that closes. */
  gate?: string;
  /** The tries that were begun, and the parts of a long text that have arrived. */
  attempts: number;
  parts_sent?: number;
  /** The one runner that may send it now. */
  claim?: { nonce: string; expires: string };
  not_before?: string;
  /** What stopped the last try. */
  error?: string;
  /** It was refused, or is out of tries, so only a person can have it tried again. */
  stopped?: boolean;
  /** The gate that asks a person what to do about it. */
  held_by?: string;
  text: string;
}
