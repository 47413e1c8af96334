import { Failure } from "../../core/failure.ts";
import type { Repository } from "../repository.ts";
import { EXECUTABLE, type Listed, treeEntries } from "./read-objects.ts";
import { configured, type Git, gitText } from "./run-git.ts";

const NAME = "Forgeline";
export const EMAIL = "forgeline@users.noreply.github.com";
const DRAFT_REF = "refs/forgeline/draft";
/** With their trees, these stay under the 100 objects below which git unpacks an import. */
const FEW_FILES = 10;

export type CommitDraft = Parameters<Repository["commit"]>[0];

interface Helps {
  read: Repository["read"];
  /** The parent's files, or at least those that the draft replaces. */
  known?: Listed;
}

/** Rewrites only the trees that change, with no index. */
export async function commitFiles(git: Git, draft: CommitDraft, { read, known }: Helps): Promise<string> {
  const { parent, message, files } = draft;
  const paths = [...files.keys()];
  paths.forEach(checkPath);
  const [before, blobs] = await Promise.all([
    known ?? lookUp(git, parent, paths),
    read([...files.values()].flatMap((change) => (change && "blob" in change ? change.blob : []))),
  ]);

  const stream: (string | Buffer)[] = [
    `feature done\ncommit ${DRAFT_REF}\nmark :1\n`,
    `committer ${NAME} <${EMAIL}> ${Math.floor(Date.now() / 1000)} +0000\n`,
    ...data(storable(message)),
    parent ? `from ${parent}\n` : "",
  ];
  // Deletions go first, so that a folder can take a file's place.
  for (const [path, change] of files) if (!change && before.files.has(path)) stream.push(`D ${quoted(path)}\n`);
  for (const [path, change] of files) {
    if (!change) continue;
    const content = "text" in change ? change.text : (blobs.get(change.blob) as Buffer);
    stream.push(
      `M ${before.executables.includes(path) ? EXECUTABLE : "100644"} inline ${quoted(path)}\n`,
      ...data(content),
    );
  }
  // The reset leaves the draft's ref unwritten.
  stream.push(`\nget-mark :1\nreset ${DRAFT_REF}\n\ndone\n`);
  // Git's usual level takes several times as long over a large folder's tree, and saves little. A small pack is not kept.
  const quick = configured(git, [["pack.compression", files.size < FEW_FILES ? "0" : "1"]]);
  return gitText(quick, ["fast-import", "--quiet"], Buffer.concat(stream.map((part) => Buffer.from(part))));
}

async function lookUp(git: Git, commit: string | undefined, paths: string[]): Promise<Listed> {
  const entries = commit && paths.length > 0 ? await treeEntries(git, commit, { paths }) : [];
  const executables = entries.filter(({ mode }) => mode === EXECUTABLE).map(({ path }) => path);
  return { files: new Map(entries.map(({ path, id }) => [path, id])), executables };
}

export function commitTree(git: Git, draft: { tree: string; parents: string[]; message: string }): Promise<string> {
  const identity = {
    GIT_AUTHOR_NAME: NAME,
    GIT_AUTHOR_EMAIL: EMAIL,
    GIT_COMMITTER_NAME: NAME,
    GIT_COMMITTER_EMAIL: EMAIL,
  };
  return gitText(
    configured({ ...git, env: { ...git.env, ...identity } }, [["i18n.commitEncoding", "UTF-8"]]),
    ["commit-tree", "--no-gpg-sign", ...draft.parents.flatMap((parent) => ["-p", parent]), draft.tree],
    storable(draft.message),
  );
}

/** `fast-import` would write any of these, and no clone could then check the branch out. */
function checkPath(path: string): void {
  if (path.includes("\0") || path.split("/").some((part) => /^(|\.|\.\.|\.git)$/i.test(part))) {
    throw new Failure(`Git cannot hold the path ${JSON.stringify(path)}. Use a plain path inside the repository.`);
  }
}

const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, "\n"];

const quoted = (path: string) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

const storable = (message: string) => `${message.replaceAll("\0", "").trimEnd()}\n`;
