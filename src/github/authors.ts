import type { Forge, Person, Thread } from "./forge.ts";
import type { Stage } from "./stage.ts";

/** Looked up at the time of reading. A failed look-up throws, which leaves the answer for a later tick. */
export async function mayAnswer({ forge, snapshot }: Stage, person: Person | undefined): Promise<boolean> {
  const { approvers } = snapshot.definitions.settings;
  if (!person) return false;
  if (approvers.length > 0 && !approvers.includes(person.login.toLowerCase())) return false;
  return isWriter(forge, person);
}

export async function isWriter(forge: Forge, { login, isBot }: Person): Promise<boolean> {
  return !isBot && forge.canWrite(login);
}

/** Anyone can read a marker in a public repository, so the author has to be an installed app or a writer. */
export async function isOurs(forge: Forge, { author }: Pick<Thread, "author">): Promise<boolean> {
  return author.isBot || forge.canWrite(author.login);
}
