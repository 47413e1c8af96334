import { DEFAULT_SETTINGS } from "../core/default-settings.ts";
import type { Definitions } from "../core/definitions.ts";
import type { Listing } from "../core/git-terms.ts";
import { definitionsDigest } from "../core/health/stamp.ts";
import { ARCHIVE_FOLDER, CONTROL_FILE, ENGINE_FOLDER, INBOX, projectFile, SETTINGS_FILE } from "../core/layout.ts";
import type { Problem } from "../core/problem.ts";
import type { State } from "../core/records.ts";
import { definitionFiles, foreignFiles, gatherDefinitions, missingBots, settingsIn } from "./gather-definitions.ts";
import { gatherState, type KeyProblem, recordFiles, refuseNewerFormat } from "./gather-state.ts";
import { parseCache } from "./parse-cache.ts";
import type { Repository } from "./repository.ts";

/** The definitions and the state, each as one commit holds them. */
export interface Snapshot {
  /** The state's branch and folder, and its commit, which a new branch lacks. */
  branch: string;
  root: string;
  commit?: string;
  definitionsCommit?: string;
  definitions: Definitions;
  /** The definitions' files, by their path from the repository's root. */
  defined: Listing;
  state: State;
  problems: Problem[];
  /** State files on the default branch, when the state lives on another. */
  incoming: Listing;
  /** Whether a path from the repository's root is state. The state folder may hold source code too. */
  isState(path: string): boolean;
  /** Files by their path in the state folder. Those that do not exist are left out. */
  readState(paths: string[]): Promise<Map<string, Buffer>>;
  readDefinition(path: string): Promise<Buffer | undefined>;
}

export interface SnapshotOptions {
  cacheFile?: string;
  /** Where the definitions come from, if not the default branch. */
  definitionsAt?: string;
  /** What to read for a branch, if not its tip. */
  commitOf?(branch: string): Promise<string | undefined>;
}

export type ReadSnapshot = (options: {
  fetch: boolean;
  /** The default branch was fetched just now. */
  hasDefault?: boolean;
  /** Nothing but the state has changed since the last read. */
  stateOnly?: boolean;
}) => Promise<Snapshot>;

export function snapshotReader(repository: Repository, options: SnapshotOptions = {}): ReadSnapshot {
  const { defaultBranch } = repository;
  const commitOf = options.commitOf ?? repository.tip;
  const parse = parseCache(repository, options.cacheFile);
  // The settings say where the rest is. Guessing lets it all be read in one trip, and a wrong guess costs another.
  let place = { branch: defaultBranch, root: DEFAULT_SETTINGS.state.path, home: DEFAULT_SETTINGS.home };
  let lastOwn: Listing | undefined;

  const read: ReadSnapshot = async ({ fetch, hasDefault, stateOnly }) => {
    const { branch, root, home } = place;
    const stale = [...new Set([defaultBranch, branch])].slice(hasDefault ? 1 : 0);
    if (fetch && stale.length > 0) await repository.fetch(stale);
    const [main, commit] = await Promise.all([commitOf(defaultBranch), commitOf(branch)]);
    const definitionsCommit = options.definitionsAt ?? main;
    const reused = stateOnly && options.definitionsAt ? lastOwn : undefined;
    const listed = await listAll(
      { root, home },
      !reused && definitionsCommit,
      commit,
      branch !== defaultBranch && main,
    );
    const { files, paths, incoming } = listed;
    const own = reused ?? listed.own;
    lastOwn = own;

    const [definitionsWanted, wanted] = [definitionFiles(own, home), recordFiles(files, paths)];
    // A state branch that takes over from the default branch keeps its pause switch and the day's cost.
    const inherited = files.has(CONTROL_FILE) ? undefined : incoming.get(CONTROL_FILE);
    if (inherited) wanted.push({ kind: "control", path: `${root}/${CONTROL_FILE}`, blob: inherited });
    let lookup = await parse([...definitionsWanted, ...wanted]);
    // The settings of a newer version may have keys that this one calls errors.
    if (!lookup("settings", SETTINGS_FILE)?.value) refuseNewerFormat(`${root}/${CONTROL_FILE}`, lookup);
    const { state: actual, botFolders, home: actualHome } = settingsIn(lookup);
    place = { branch: actual.branch ?? defaultBranch, root: actual.path, home: actualHome };
    if (fetch && place.branch !== branch) await repository.fetch([place.branch]);
    if (place.branch !== branch || place.root !== root || place.home !== home) return read({ fetch: false });

    let defined = own;
    if (definitionsCommit && botFolders.length > 0) {
      const foreign = await repository.list(definitionsCommit, botFolders);
      defined = new Map([...own, ...foreign]);
      definitionsWanted.push(...foreignFiles(foreign));
      lookup = await parse([...definitionsWanted, ...wanted]);
    }
    const { definitions, problems } = gatherDefinitions(definitionsWanted, lookup);
    const gathered = gatherState({ root, files, wanted, lookup, definitions });
    const readState = async (paths: string[]) => {
      const blobs = await repository.read(paths.flatMap((path) => files.get(path) ?? []));
      return new Map(
        paths.flatMap((path) => (files.has(path) ? [[path, blobs.get(files.get(path) ?? "") as Buffer]] : [])),
      );
    };
    let digest: string | undefined;
    return {
      branch,
      root,
      commit,
      definitionsCommit,
      definitions: {
        ...definitions,
        // Few reads lead to a claim, which is what needs it.
        get digest() {
          digest ??= definitionsDigest(defined, definitions.settings);
          return digest;
        },
      },
      defined,
      state: gathered.state,
      problems: [
        ...problems,
        ...missingBots(definitions, definitionsWanted, gathered.state),
        ...gathered.problems,
        ...(await locate(gathered.keyProblems, root, readState)),
      ],
      incoming,
      isState: stateTest(root, [files, incoming]),
      readState,
      async readDefinition(path) {
        const blob =
          defined.get(path) ?? (definitionsCommit && (await repository.list(definitionsCommit, [path])).get(path));
        return blob ? (await repository.read([blob])).get(blob) : undefined;
      },
    };
  };

  async function listAll(
    { root, home }: { root: string; home: string },
    definitionsCommit?: string | false,
    commit?: string,
    main?: string | false,
  ) {
    const list = (at: string | undefined | false, paths: string[]): Promise<Listing> =>
      at ? repository.list(at, paths, [`${root}/${ARCHIVE_FOLDER}`]) : Promise.resolve(new Map());
    const together = definitionsCommit === commit;
    const [defined, apart, incoming] = await Promise.all([
      list(definitionsCommit, together ? [SETTINGS_FILE, home, root] : [SETTINGS_FILE, home]),
      list(!together && commit, [root]),
      list(main, [root]),
    ]);
    const both = divide(root, defined);
    return { ...(together ? both : divide(root, apart)), own: both.own, incoming: divide(root, incoming).files };
  }

  return read;
}

/** `files` are those in the state folder, by their path in it, and `paths` their whole paths. `own` are the rest. */
function divide(root: string, listing: Listing): { files: Listing; paths: string[]; own: Listing } {
  const [files, own] = [new Map<string, string>(), new Map<string, string>()];
  const paths: string[] = [];
  const folder = `${root}/`;
  listing.forEach((blob, path) => {
    if (path.startsWith(folder)) {
      files.set(path.slice(folder.length), blob);
      paths.push(path);
    } else own.set(path, blob);
  });
  return { files, paths, own };
}

function stateTest(root: string, listings: Listing[]): (path: string) => boolean {
  let folders: Set<string> | undefined;
  return (given) => {
    const path = given.toLowerCase();
    if (!path.startsWith(`${root.toLowerCase()}/`)) return false;
    folders ??= new Set(
      listings
        .flatMap((listing) => [...listing.keys()].filter((file) => /^[^/]+\/project\.md$/.test(file)))
        .map((file) => file.slice(0, file.indexOf("/")).toLowerCase()),
    );
    const inside = path.slice(root.length + 1);
    const folder = inside.split("/")[0] ?? "";
    return folder === ENGINE_FOLDER || folder === INBOX || folders.has(folder) || inside === projectFile(folder);
  };
}

async function locate(problems: KeyProblem[], root: string, readState: Snapshot["readState"]): Promise<Problem[]> {
  if (problems.length === 0) return [];
  const { lineOfKey } = await import("../files/read-file.ts");
  const contents = await readState(problems.map(({ file }) => file.slice(root.length + 1)));
  return problems.map(({ file, key, message }) => {
    const line = lineOfKey(file, contents.get(file.slice(root.length + 1)) ?? new Uint8Array(), key);
    return { file, line, severity: "error", message };
  });
}
