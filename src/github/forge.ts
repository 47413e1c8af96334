/** All that Forgeline asks of GitHub. A call that cannot get a sure answer throws. Times are ISO strings. */
export interface Forge {
  /** The repository's page, such as `https://github.com/acme/shop`. */
  readonly url: string;
  /** The login behind the token, unless it is an app's. */
  viewer(): Promise<string | undefined>;
  canWrite(login: string): Promise<boolean>;

  /** Open issues and pull requests with this label. Lists may lag. */
  openThreads(label: string): Promise<Thread[]>;
  /** Issues and pull requests, open or closed, that were touched since then. */
  threadsSince(time: string): Promise<Thread[]>;
  /** Nothing when it was deleted or moved to another repository. */
  thread(number: number): Promise<(Thread & { closedBy?: Person }) | undefined>;
  pull(number: number): Promise<Pull>;
  /** The numbers of pull requests from this repository's `head` into `base`, open or closed, newest first. */
  pullsFrom(head: string, base: string): Promise<number[]>;
  /** Oldest first, as are `commentsSince` and `reviews`. */
  comments(thread: number): Promise<Comment[]>;
  commentsSince(time: string): Promise<Comment[]>;
  /** Submitted reviews only. */
  reviews(pull: number): Promise<Review[]>;
  /** Of one review, or of them all. */
  lineComments(pull: number, review?: number): Promise<LineComment[]>;
  /**
   * Many threads in a few calls, by number. One that cannot be seen whole is left out. GitHub works out whether a pull
   * request merges only when asked, and `patient` waits a moment for that.
   */
  glance(threads: { number: number; branch?: string }[], options?: { patient?: boolean }): Promise<Map<number, Glance>>;

  createIssue(issue: { title: string; body: string; label: string }): Promise<{ number: number; url: string }>;
  createPull(pull: { title: string; body: string; head: string; base: string }): Promise<PullCreation>;
  edit(thread: number, change: { title?: string; body?: string; state?: "open" | "closed" }): Promise<void>;
  label(thread: number, label: string): Promise<void>;
  assign(thread: number, logins: string[]): Promise<void>;
  comment(thread: number, body: string): Promise<void>;
  editComment(id: number, body: string): Promise<void>;

  /** Sends a `repository_dispatch` of type `forgeline`. */
  dispatch(payload: Record<string, string | number>): Promise<void>;
  /** How a workflow run's attempt stands. Any status short of completed is `alive`. */
  run(id: number, attempt: number): Promise<"alive" | "cancelled" | "ended">;
  /** The finished and pending checks and statuses on a commit, and workflow runs that wait for approval. */
  checks(commit: string): Promise<Check[]>;
  /** The end of a failed check's log, or its own summary where there is no log to get. */
  checkLog(check: Check): Promise<string>;
}

export interface Person {
  login: string;
  isBot: boolean;
}

export interface Thread {
  number: number;
  url: string;
  kind: "issue" | "pull";
  open: boolean;
  title: string;
  body: string;
  author: Person;
  comments: number;
}

export interface Pull {
  number: number;
  url: string;
  state: "open" | "closed" | "merged";
  mergedBy?: string;
  createdAt: string;
  head: { branch: string; commit: string; isFork: boolean };
  base: string;
  /** True only when GitHub has worked out that it conflicts with its base. */
  conflicts: boolean;
}

export interface Glance {
  comments: Pick<Comment, "id" | "body">[];
  /** Whether there has ever been a pull request from the branch that was asked about. */
  branchHasPull: boolean;
  pull?: {
    head: string;
    conflicts: boolean;
    /** The id of the newest review that requests changes, or 0. */
    lastObjection: number;
    ciFailed: boolean;
    ciNeedsApproval: boolean;
  };
}

export interface Comment {
  id: number;
  thread: number;
  author: Person;
  body: string;
  createdAt: string;
  edited: boolean;
}

export interface Review {
  id: number;
  author: Person;
  state: "approved" | "changes_requested" | "commented" | "dismissed";
  body: string;
}

export interface LineComment {
  /** The id of the comment that began its review thread. */
  thread: number;
  author: Person;
  path: string;
  line?: number;
  body: string;
}

export type PullCreation =
  | { kind: "created"; number: number; url: string }
  | { kind: "exists" }
  /** The repository does not let this token open pull requests, or has them turned off. */
  | { kind: "forbidden"; reason: string };

export interface Check {
  id: number;
  source: "actions" | "app" | "status";
  name: string;
  state: "pending" | "passed" | "failed" | "needs-approval";
  url?: string;
  summary: string;
}
