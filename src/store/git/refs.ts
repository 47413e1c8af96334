import { type Git, gitText } from "./run-git.ts";

const LOCAL = "refs/heads/";
export const TRACKING = "refs/remotes/origin/";

/** The branches as last loaded or moved by this process. */
export interface Refs {
  local: Map<string, string>;
  origin: Map<string, string>;
  /** The branch that is checked out, if it has a commit. */
  current?: string;
  originDefault?: string;
}

export const noRefs = (): Refs => ({ local: new Map(), origin: new Map() });

export async function loadRefs(git: Git): Promise<Refs> {
  const format = "--format=%(objectname)%09%(refname)%09%(symref)%09%(HEAD)";
  const refs = noRefs();
  for (const line of (await gitText(git, ["for-each-ref", format, LOCAL, TRACKING])).split("\n")) {
    const [id = "", name = "", target = "", head] = line.split("\t");
    if (name === `${TRACKING}HEAD`) refs.originDefault = target.slice(TRACKING.length) || undefined;
    else if (name.startsWith(TRACKING)) refs.origin.set(name.slice(TRACKING.length), id);
    else if (name) refs.local.set(name.slice(LOCAL.length), id);
    if (head === "*") refs.current = name.slice(LOCAL.length);
  }
  return refs;
}

export async function reloadRefs(git: Git, refs: Refs): Promise<void> {
  Object.assign(refs, { current: undefined }, await loadRefs(git));
}

export function setTips(tips: Map<string, string>, updates: { branch: string; to?: string }[]): void {
  for (const { branch, to } of updates) {
    if (to) tips.set(branch, to);
    else tips.delete(branch);
  }
}
