// The part of GitHub's GraphQL API that Forgeline asks for. A query is checked and run by GitHub's published schema.
import { readFileSync } from "node:fs";
import type { GraphQLSchema } from "graphql";
import type { Incoming, Reply } from "./exchange.ts";
import { askMergeable } from "./threads.ts";
import { BOT, isPull, type Permission, REPOSITORY, type StoredThread, type World } from "./world.ts";

let schema: GraphQLSchema | undefined;

export async function serveGraphql(world: World, { login, body }: Incoming): Promise<Reply> {
  if (!login) return { status: 401, body: { message: "Bad credentials" } };
  const { buildClientSchema, graphql } = await import("graphql");
  const published = new URL("../../../node_modules/@octokit/graphql-schema/schema.json", import.meta.url);
  schema ??= buildClientSchema(JSON.parse(readFileSync(published, "utf8")), { assumeValid: true });
  const { query: source, variables: variableValues } = JSON.parse(body.toString());
  // An error comes with status 200, beside whatever could be answered.
  return { status: 200, body: await graphql({ schema, source, variableValues, rootValue: root(world, login) }) };
}

function root(world: World, login: string) {
  const need = (...permissions: Permission[]) => {
    if (login === BOT && !permissions.every((permission) => world.settings.permissions[permission]))
      throw new Error("Resource not accessible by integration");
  };
  function node({ number }: { number: number }) {
    const thread = world.threads.find((each) => each.number === number);
    if (!thread) throw new Error(`Could not resolve to an issue or pull request with the number of ${number}.`);
    need(thread.pull ? "pull-requests" : "issues");
    return threadNode(world, thread, need);
  }
  const repository = {
    issueOrPullRequest: node,
    pullRequest: node,
    pullRequests: ({ headRefName }: { headRefName: string }) => ({
      totalCount: world.threads.filter(({ pull }) => pull?.head === headRefName).length,
    }),
  };
  return {
    repository({ owner, name }: Record<string, string>) {
      if (`${owner}/${name}`.toLowerCase() === REPOSITORY && world.settings.access[login] !== "none") return repository;
      throw new Error(`Could not resolve to a Repository with the name '${owner}/${name}'.`);
    },
  };
}

function connection<T>(items: T[], { last }: { last?: number }) {
  if (!last || last > 100) throw new Error("You must provide a `first` or `last` value of at most 100.");
  return { totalCount: items.length, nodes: items.slice(-last) };
}

const withId = <T extends { id: number }>(item: T) => ({ ...item, fullDatabaseId: String(item.id) });

function threadNode(world: World, thread: StoredThread, need: (...permissions: Permission[]) => void) {
  const comments = (page: object) => connection(thread.comments.map(withId), page);
  if (!isPull(thread)) return { __typename: "Issue", comments };
  const { commit: oid, reviews } = thread.pull;
  const commit = {
    oid,
    statusCheckRollup() {
      need("checks", "statuses");
      const latest = new Map(world.checks.filter((check) => check.commit === oid).map((each) => [each.name, each]));
      const outcomes = [...latest.values()].map(({ conclusion }) => conclusion);
      const failed = outcomes.some((each) => each && !["success", "neutral", "skipped"].includes(each));
      return latest.size === 0
        ? null
        : { state: failed ? "FAILURE" : outcomes.includes(undefined) ? "PENDING" : "SUCCESS" };
    },
    checkSuites(page: object) {
      need("checks");
      const runs = world.runs.filter((run) => run.commit === oid);
      return connection(
        runs.map(({ attempts }) => ({ conclusion: attempts.at(-1)?.toUpperCase() })),
        page,
      );
    },
  };
  return {
    __typename: "PullRequest",
    comments,
    mergeable() {
      const mergeable = askMergeable(world, thread);
      return mergeable === null ? "UNKNOWN" : mergeable ? "MERGEABLE" : "CONFLICTING";
    },
    reviews: (page: { states: string[]; last?: number }) =>
      connection(reviews.filter(({ state }) => page.states.includes(state)).map(withId), page),
    commits: (page: object) => connection([{ commit }], page),
  };
}
