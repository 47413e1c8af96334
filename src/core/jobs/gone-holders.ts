import type { Fact } from "../facts.ts";
import type { Claim, State } from "../records.ts";

type HolderGone = Extract<Fact, { kind: "holder-gone" }>;

/** A fact for each claim whose holder will never report. */
export function goneHolders(
  { jobs }: State,
  how: HolderGone["how"],
  isGone: (claim: Claim, job: string) => boolean,
): Fact[] {
  return [...jobs.values()].flatMap(({ id, claim }): Fact[] =>
    claim && isGone(claim, id) ? [{ kind: "holder-gone", job: id, nonce: claim.nonce, how }] : [],
  );
}
