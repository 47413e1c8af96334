import type { ChangedFile } from "../../core/git-terms.ts";
import type { Repository } from "../../store/repository.ts";

const TEST_FILE = /(^|\/)(tests?|specs?|__tests__)\/|[._-](test|spec)s?\.\w+$|(^|\/)test_[^/]+$|Tests?\.\w+$/;
const TEST_SETUP =
  /(^|\/)((jest|vitest|playwright|karma|cypress)\.(conf|workspace)[^/]*|\.mocharc[^/]*|pytest\.ini|tox\.ini|conftest\.py|noxfile\.py|setup\.cfg|pyproject\.toml|(GNUm|M|m)akefile|[Jj]ustfile|Rakefile|\.rspec|phpunit\.xml[^/]*|\.npmrc|pnpm-workspace\.yaml)$/;
const TEST_CASE =
  /(?<![\w.])(?:it|test)(?:\.(?:each|concurrent)\b|\s*[("'])|\bdef test_|#\[(?:\w+::)?test\]|\bfunc Test|@Test\b/g;
const SKIP =
  /\.(?:skip|only|todo)\b|\bx(?:it|describe)\(|\bskip(?:if)?\s*[(:]|#\[ignore|@(?:Disabled|Ignore)\b|\bt\.Skip/g;
const MOST_CAUTIONS = 20;

/** The ways in which a change could make the tests pass without making the code right. */
export async function reviewCautions(
  repository: Repository,
  { files, base, head, check }: { files: ChangedFile[]; base: string; head: string; check?: string },
): Promise<string[]> {
  const isManifest = (path: string) => /(^|\/)package\.json$/.test(path);
  const compared = files
    .filter(({ path, change }) => change === "modified" && (TEST_FILE.test(path) || isManifest(path)))
    .slice(0, 200)
    .map(({ path }) => path);
  const [before, after] = await Promise.all([base, head].map((commit) => textsAt(repository, commit, compared)));
  const named = new Set(check?.split(/[\s;&|"']+/).map((word) => word.replace(/^\.\//, "")));

  const cautions = files.flatMap(({ path, change }) => {
    const [old = "", now = ""] = [before?.get(path), after?.get(path)];
    const gained = (pattern: RegExp) => (now.match(pattern)?.length ?? 0) - (old.match(pattern)?.length ?? 0);
    if (TEST_FILE.test(path) && change === "deleted") return [`Deleted test file: ${path}`];
    if (TEST_SETUP.test(path) || (named.has(path) && !TEST_FILE.test(path))) return [`Test set-up ${change}: ${path}`];
    if (isManifest(path)) return scriptsOf(old) === scriptsOf(now) ? [] : [`Scripts changed: ${path}`];
    if (gained(TEST_CASE) < 0) return [`Tests removed or turned off (${-gained(TEST_CASE)}): ${path}`];
    return gained(SKIP) > 0 ? [`Tests skipped: ${path}`] : [];
  });
  return cautions.length > MOST_CAUTIONS
    ? [...cautions.slice(0, MOST_CAUTIONS), `and ${cautions.length - MOST_CAUTIONS} more`]
    : cautions;
}

async function textsAt(repository: Repository, commit: string, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const listing = await repository.list(commit, paths);
  const blobs = await repository.read([...listing.values()]);
  return new Map([...listing].map(([path, blob]) => [path, blobs.get(blob)?.toString() ?? ""]));
}

function scriptsOf(manifest: string): string {
  try {
    const { scripts, jest, mocha, ava } = JSON.parse(manifest);
    return JSON.stringify([scripts, jest, mocha, ava]);
  } catch {
    return manifest;
  }
}
