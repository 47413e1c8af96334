import type { Publication } from "../repository.ts";
import type { GitResult } from "./run-git.ts";

export type PushAnswer =
  | Publication
  /** Every branch was at its new commit already. */
  | { kind: "idle" }
  /** A branch moved while the push was on its way. */
  | { kind: "overtaken" }
  /** The remote did not say what became of the push. */
  | { kind: "lost" };

const RACE =
  /fetch first|non-fast-forward|stale info|failed to (update ref|delete)|cannot lock ref|incorrect old value|reference (already exists|does not exist)|atomic (transaction|push) fail/;
const NO_VERDICT = /remote failure|unpacker error|internal server error/i;
const PROTECTED = /GH006|GH013|hook declined|protected branch|rule violations/i;
const CONTENT = /GH009|push protection|cannot contain secrets/i;
const WORKFLOW_FILE = /refusing to allow .* to create or update workflow/;
const NAME_CLASH = /'refs\/heads\/\S+' exists; cannot create/;

/** Reads the output of `git push --porcelain`. */
export function readPush({ code, stdout, stderr }: GitResult): PushAnswer {
  const lines = [...stdout.toString().matchAll(/^(.)\t[^:\t]*:refs\/heads\/(\S+)\t(.*)$/gm)];
  const results = lines.map(([, flag, branch = "", verdict = ""]) => ({ flag, branch, verdict }));
  if (code === 0) return { kind: results.every(({ flag }) => flag === "=") ? "idle" : "landed" };

  const failed = results.filter(({ flag }) => flag === "!");
  if (failed.length === 0 || failed.some(({ verdict }) => NO_VERDICT.test(verdict))) return { kind: "lost" };

  const remoteText = [...stderr.matchAll(/^remote: (.+)$/gm)].map(([, line]) => line).join("\n");
  const refused = failed.filter(({ verdict }) => !RACE.test(verdict) || NAME_CLASH.test(remoteText + verdict));
  if (refused.length === 0) {
    return { kind: failed.some(({ verdict }) => verdict.startsWith("[remote")) ? "overtaken" : "raced" };
  }

  // A hook that runs once for the push declines every branch, and only its text tells which one it minds.
  const mentioned = [...remoteText.matchAll(/refs\/heads\/([^\s'"`:]*[^\s'"`:.,])/g)].map(([, branch]) => branch);
  const named = refused.filter(({ branch }) => mentioned.includes(branch));
  const culprits =
    named.length > 0 && refused.every(({ verdict }) => verdict === refused[0]?.verdict) ? named : refused;
  const reason = [remoteText, ...culprits.map(({ branch, verdict }) => `${branch}: ${verdict}`)].join("\n").trim();
  const cause = CONTENT.test(reason)
    ? "content"
    : PROTECTED.test(reason) && !WORKFLOW_FILE.test(reason)
      ? "protected"
      : "other";
  return { kind: "refused", cause, branches: culprits.map(({ branch }) => branch), reason };
}
