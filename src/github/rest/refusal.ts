import { EXIT, Failure } from "../../core/failure.ts";

/** GitHub's sure "no", as opposed to a rate limit or a lost answer. */
export class Refusal extends Failure {
  readonly httpStatus: number;
  /** GitHub's own words. */
  readonly reason: string;

  constructor(call: Call, httpStatus: number, reason: string) {
    const remedy = remedyFor(call, httpStatus, reason);
    super(`GitHub refused ${call.method} ${call.path} (${httpStatus}: ${reason}).${remedy && ` ${remedy}`}`);
    this.httpStatus = httpStatus;
    this.reason = reason;
  }
}

export interface Call {
  method: string;
  path: string;
}

export function isRefusal(error: unknown, ...statuses: number[]): error is Refusal {
  return error instanceof Refusal && statuses.includes(error.httpStatus);
}

/** For `catch`: these statuses mean that there is nothing to get, and any other error stands. */
export function nothingOn(...statuses: number[]) {
  return (error: unknown): undefined => {
    if (!isRefusal(error, ...statuses)) throw error;
    return undefined;
  };
}

export function rateLimited(waitMs: number): Failure {
  const minutes = Math.max(1, Math.round(waitMs / 60_000));
  return new Failure(
    `GitHub's rate limit for this token is used up for about ${minutes} min. Nothing was lost: run again after that.`,
    { exit: EXIT.refused },
  );
}

export function unanswered(call: Call, reason: string): Failure {
  const doubt = call.method === "GET" ? "" : " It may have taken effect, so it was not sent again.";
  return new Failure(
    `GitHub gave no answer to ${call.method} ${call.path} (${reason}).${doubt} Check the network and GitHub's status, then run again.`,
    { exit: EXIT.unknown },
  );
}

function remedyFor(call: Call, status: number, reason: string): string {
  if (status === 401) {
    return "The token is wrong or has expired: replace the Action's `github-token` input, or GITHUB_TOKEN in a terminal.";
  }
  if (/not permitted to create or approve pull requests/i.test(reason)) {
    return 'Turn on "Allow GitHub Actions to create and approve pull requests" in Settings > Actions > General.';
  }
  if (/issues (are|has been) disabled/i.test(reason)) return "Turn on Issues in Settings > General > Features.";
  if (/api.version/i.test(reason)) return "This server does not speak Forgeline's API version: upgrade the older one.";
  if (/not accessible by/i.test(reason)) {
    return `Add \`${permissionFor(call)}\` to the workflow's \`permissions\`, or grant it to the token.`;
  }
  return status === 404 ? "Check that it exists, and that the token can see the repository." : "";
}

const PERMISSIONS: Record<string, string> = {
  issues: "issues",
  pulls: "pull-requests",
  actions: "actions",
  "check-runs": "checks",
  statuses: "statuses",
};

function permissionFor({ method, path }: Call): string {
  const [area = "", , ofCommit = ""] = path.split("/repos/")[1]?.split("/").slice(2) ?? [];
  const permission = PERMISSIONS[area === "commits" ? ofCommit : area] ?? "contents";
  return `${permission}: ${method === "GET" ? "read" : "write"}`;
}
