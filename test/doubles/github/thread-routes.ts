import { route } from "./route.ts";
import {
  addComment,
  askMergeable,
  checkAssignees,
  checkIssuesEnabled,
  checkText,
  openIssue,
  openPull,
  setState,
  touch,
} from "./threads.ts";
import {
  commentView,
  issueView,
  lineCommentViews,
  listedPullView,
  pullView,
  reviewView,
  singleIssueView,
} from "./views.ts";
import { commentOf, invalid, isPull, pullOf, type StoredThread, threadOf, type World } from "./world.ts";

const REPO = "/repos/{owner}/{repo}";
const ISSUE = `${REPO}/issues/{issue_number}`;
const PULL = `${REPO}/pulls/{pull_number}`;

const lagOf = ({ lag, runLag }: World) => lag ?? (runLag === "not yet" ? undefined : runLag);

/** Newest first, and open ones unless asked otherwise. */
function listed(world: World, state = "open"): StoredThread[] {
  return world.threads
    .filter((thread) => thread.number <= (lagOf(world)?.number ?? Infinity))
    .filter((thread) => (state === "all" || thread.state === state) && (thread.pull || world.settings.issuesEnabled))
    .reverse();
}

function touchedSince(since: string | undefined) {
  const time = since === undefined ? 0 : Math.floor(Date.parse(since) / 1000) * 1000;
  if (Number.isNaN(time)) throw invalid("since");
  return ({ updatedAt }: { updatedAt: string }) => Date.parse(updatedAt) >= time;
}

function issueAt(world: World, params: { issue_number: string }): StoredThread {
  const thread = threadOf(world, Number(params.issue_number));
  if (!thread.pull) checkIssuesEnabled(world);
  return thread;
}

const labelName = (label: string | { name?: string }) => (typeof label === "string" ? label : (label.name ?? ""));

export const threadRoutes = [
  route("get", `${REPO}/issues`, "issues", ({ world, query, page }) => {
    const labels = query.labels?.split(",") ?? [];
    const threads = listed(world, query.state)
      .filter(touchedSince(query.since))
      .filter((thread) => labels.every((label) => thread.labels.includes(label)));
    return page(threads).map((thread) => issueView(world, thread));
  }),
  route("post", `${REPO}/issues`, "issues", ({ world, by, body }) => {
    const issue = { title: String(body.title ?? ""), body: body.body, labels: body.labels?.map(labelName) };
    return issueView(world, openIssue(world, by, { ...issue, assignees: body.assignees }));
  }),
  route("get", ISSUE, "issues", ({ world, params, reply }) => {
    if (world.gone.get(Number(params.issue_number)) === "transferred") {
      return reply({ status: 301, headers: { location: `${world.serverUrl}/transferred` } });
    }
    return singleIssueView(world, issueAt(world, params));
  }),
  route("patch", ISSUE, "issues", ({ world, by, params, body }) => {
    const thread = issueAt(world, params);
    const text = { title: String(body.title ?? thread.title), body: body.body ?? thread.body };
    checkText(text);
    if (body.state) setState(world, by, thread, body.state);
    touch(world, Object.assign(thread, text));
    return issueView(world, thread);
  }),
  route("post", `${ISSUE}/labels`, "issues", ({ world, params, body, reply }) => {
    const thread = issueAt(world, params);
    const added = typeof body === "object" && "labels" in body ? body.labels : undefined;
    if (!added?.length) throw invalid("labels");
    thread.labels = [...new Set([...thread.labels, ...added.map(labelName)])];
    touch(world, thread);
    reply({ status: 200 });
    return thread.labels.map((name) => ({ name }));
  }),
  route("post", `${ISSUE}/assignees`, "issues", ({ world, params, body }) => {
    const thread = issueAt(world, params);
    const added = (body.assignees ?? []).map((user) => (typeof user === "string" ? user : user.login));
    const assignees = [...new Set([...thread.assignees, ...added])];
    checkAssignees(world, assignees);
    touch(world, Object.assign(thread, { assignees }));
    return issueView(world, thread);
  }),

  route("get", `${ISSUE}/comments`, "issues", ({ world, params, query, page }) =>
    page(issueAt(world, params).comments.filter(touchedSince(query.since))).map((each) => commentView(world, each)),
  ),
  route("post", `${ISSUE}/comments`, "issues", ({ world, by, params, body }) =>
    commentView(world, addComment(world, by, issueAt(world, params), body.body)),
  ),
  route("patch", `${REPO}/issues/comments/{comment_id}`, "issues", ({ world, params, body }) => {
    const comment = commentOf(world, Number(params.comment_id));
    checkText(body);
    Object.assign(comment, { body: body.body, updatedAt: touch(world, threadOf(world, comment.thread)) });
    return commentView(world, comment);
  }),
  route("get", `${REPO}/issues/comments`, "issues", ({ world, query, page }) => {
    const comments = world.threads
      .flatMap((thread) => thread.comments)
      .filter((comment) => comment.id <= (lagOf(world)?.id ?? Infinity))
      .filter(touchedSince(query.since))
      .sort((a, b) => (query.sort && query.direction !== "asc" ? b.id - a.id : a.id - b.id));
    return page(comments).map((comment) => commentView(world, comment));
  }),

  route("get", `${REPO}/pulls`, "pull-requests", ({ world, query, page }) => {
    const pulls = listed(world, query.state)
      .filter(isPull)
      // GitHub ignores a head that does not name its owner.
      .filter(({ pull }) => !query.head?.includes(":") || query.head === `acme:${pull.head}`)
      .filter(({ pull }) => !query.base || query.base === pull.base);
    return page(pulls).map((pull) => listedPullView(world, pull));
  }),
  route("post", `${REPO}/pulls`, "pull-requests", ({ world, by, body }) =>
    pullView(world, openPull(world, by, { ...body, title: body.title ?? "" })),
  ),
  route("get", PULL, "pull-requests", ({ world, params }) => {
    const thread = pullOf(world, Number(params.pull_number));
    return { ...pullView(world, thread), mergeable: askMergeable(world, thread) };
  }),
  route("get", `${PULL}/reviews`, "pull-requests", ({ world, params, page }) =>
    page(pullOf(world, Number(params.pull_number)).pull.reviews).map(reviewView),
  ),
  route("get", `${PULL}/comments`, "pull-requests", ({ world, params, page }) =>
    page(pullOf(world, Number(params.pull_number)).pull.reviews.flatMap(lineCommentViews)),
  ),
];
