import type { Gate } from "../../core/records.ts";
import { shellWord } from "../../core/shell-word.ts";
import { titleOf } from "../../core/title.ts";
import type { Checkout } from "../../store/git/open-checkout.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { isCheckedOut } from "../open/copy.ts";

/** Each gate's question, and how to see from this checkout what it is about. */
export async function describeGates(gates: Gate[], checkout: Checkout, { branch, root }: Snapshot): Promise<string> {
  const refOf = (name: string) => shellWord(checkout.shared ? `origin/${name}` : name);
  const isOnDisk = gates.length > 0 && (await isCheckedOut(checkout, branch));

  async function whereToLook({ url, offer, project, reports }: Gate): Promise<string[]> {
    if (url) return [url];
    if (offer?.kind === "work") {
      const isAtHand = !checkout.shared || (await checkout.tip(offer.branch)) === offer.head;
      return [`${isAtHand ? "" : "git fetch && "}git diff ${refOf(checkout.defaultBranch)}...${refOf(offer.branch)}`];
    }
    const paths = reports.map(({ name }) => `${root}/${project}/${name}`);
    return paths.map((path) => (isOnDisk ? `Read ${path}` : `git show ${refOf(branch)}:${shellWord(path)}`));
  }

  const describe = async (gate: Gate) => [
    `${gate.id}: ${gate.title}`,
    ...(gate.reason === "approval" ? [] : [titleOf(gate.summary.replace(/\s+/g, " "), 400)]),
    ...(await whereToLook(gate)),
  ];
  return (await Promise.all(gates.map(describe))).map((lines) => lines.join("\n  ")).join("\n");
}
