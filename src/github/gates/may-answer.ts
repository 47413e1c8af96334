import type { Person } from "../forge.ts";
import type { Stage } from "./show-gate.ts";

/** Looked up at the time of reading. A failed look-up throws, which leaves the answer for a later tick. */
export async function mayAnswer({ forge, snapshot }: Stage, person: Person | undefined): Promise<boolean> {
  const { approvers } = snapshot.definitions.settings;
  if (!person || person.isBot) return false;
  if (approvers.length > 0 && !approvers.includes(person.login.toLowerCase())) return false;
  return forge.canWrite(person.login);
}
