import { messageOf } from "../../core/failure.ts";

export type Topic =
  | "files"
  | "key"
  | "model"
  | "secrets"
  | "sandbox"
  | "github"
  | "workflows"
  | "permissions"
  | "protection"
  | "pull-requests"
  | "issues"
  | "approvers"
  | "schedule";

export type Verdict =
  | { status: "ok" | "skipped"; message: string }
  /** Work goes on despite a warning. `unknown` is never a pass. */
  | { status: "warning" | "failed" | "unknown"; message: string; fix: string };

export type Check = Verdict & { id: Topic };

export const ok = (message: string): Verdict => ({ status: "ok", message });
export const skipped = (message: string): Verdict => ({ status: "skipped", message });
export const warning = (message: string, fix: string): Verdict => ({ status: "warning", message, fix });
export const failed = (message: string, fix: string): Verdict => ({ status: "failed", message, fix });
export const unknown = (message: string, fix: string): Verdict => ({ status: "unknown", message, fix });

/** The faults, or else that all is well. */
export function orOk(faults: Verdict[], message: string): Verdict[] {
  return faults.length > 0 ? faults : [ok(message)];
}

/** A look that throws could not tell. `byHand` is how a person can. */
export async function examine(
  id: Topic,
  look: () => Promise<Verdict | Verdict[]> | Verdict | Verdict[],
  byHand = "Run doctor again.",
): Promise<Check[]> {
  try {
    return [await look()].flat().map((verdict) => ({ id, ...verdict }));
  } catch (error) {
    return [{ id, ...unknown(messageOf(error), byHand) }];
  }
}
