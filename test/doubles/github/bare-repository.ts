import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

export const NO_COMMIT = "0".repeat(40);
export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: join(import.meta.dirname, "../../support/gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
};

/** Paths to contents. Null deletes. */
export type Files = Record<string, string | null>;
export type BareRepository = ReturnType<typeof bareRepository>;

/** The server's own copy, as `shop.git` in `root`. Every call blocks, and none uses the network. */
export function bareRepository(root: string, defaultBranch: string) {
  const dir = join(root, "shop.git");
  execFileSync("git", ["init", "-q", "--bare", "--template=", "-b", defaultBranch, dir], { env: GIT_ENV });

  function raw(args: string[], { by = "GitHub", input = "", cwd = dir } = {}): string {
    const email = `${by}@example.com`;
    const author = { GIT_AUTHOR_NAME: by, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: by, GIT_COMMITTER_EMAIL: email };
    const env = { ...GIT_ENV, ...author };
    return execFileSync("git", args, { cwd, env, input, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 30 });
  }
  const run = (...args: string[]) => raw(args).trimEnd();
  const lines = (...args: string[]) => raw(args).split("\n").filter(Boolean);
  /** For commands that answer "no" by failing. */
  function ask(...args: string[]): string | undefined {
    try {
      return raw(args);
    } catch {
      return undefined;
    }
  }

  return {
    root,
    dir,
    run,
    lines,
    tip(branch: string): string | undefined {
      // Starting git is most of what the double costs.
      try {
        return readFileSync(join(dir, "refs/heads", branch), "utf8").trim();
      } catch {
        return ask("rev-parse", "--verify", "-q", `refs/heads/${branch}`)?.trim();
      }
    },
    file: (revision: string, path: string) => ask("cat-file", "blob", `${revision}:${path}`),
    message: (commit: string) => run("log", "-1", "--format=%B", commit),
    contains: (tip: string, commit: string) => ask("merge-base", "--is-ancestor", commit, tip) !== undefined,
    /** Nothing when they conflict. */
    mergedTree: (base: string, head: string) => ask("merge-tree", "--write-tree", base, head)?.trim(),

    commitTree(by: string, tree: string, parents: string[], message: string): string {
      return raw(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], { by, input: message }).trim();
    },

    commitFiles(by: string, parent: string | undefined, files: Files, message: string): string {
      const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}`;
      const stream = [
        "commit refs/staging",
        "mark :1",
        `committer ${by} <${by}@example.com> now`,
        data(`${message}\n`),
        ...(parent ? [`from ${parent}`] : []),
        ...Object.entries(files).map(([path, text]) =>
          text === null ? `D ${path}` : `M 100644 inline ${path}\n${data(text)}`,
        ),
        "get-mark :1",
        `reset refs/staging\nfrom ${NO_COMMIT}\n`,
      ];
      return raw(["fast-import", "--quiet", "--date-format=now"], { input: stream.join("\n") }).trim();
    },

    /** New commits, even where a fast-forward would do, and none that is empty, as on GitHub. */
    rebased(base: string, head: string): string {
      const cwd = join(root, "rebase");
      run("worktree", "add", "-q", "--detach", cwd, head);
      try {
        raw(["rebase", "-q", "--force-rebase", "--no-keep-empty", base], { cwd });
        return raw(["rev-parse", "HEAD"], { cwd }).trim();
      } finally {
        rmSync(cwd, { recursive: true });
        run("worktree", "prune");
      }
    },
  };
}
