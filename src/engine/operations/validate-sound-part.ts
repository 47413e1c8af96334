import { blobId } from "../../core/blob-id.ts";
import { Failure } from "../../core/failure.ts";
import { CONTROL_FILE, SETTINGS_FILE } from "../../core/layout.ts";
import type { Problem } from "../../core/problem.ts";
import { soundSettings } from "../../files/sound-part.ts";
import type { Repository } from "../../store/repository.ts";
import { type SnapshotOptions, snapshotReader } from "../../store/snapshot.ts";
import { validate } from "./validate.ts";

type Sources = Required<Pick<SnapshotOptions, "definitionsAt" | "commitOf">>;

/** The problems while the settings or the state's control file keep a snapshot from being read. Some may repeat theirs. */
export async function validateSoundPart(repository: Repository, sources: Sources): Promise<Problem[]> {
  const blob = (await repository.list(sources.definitionsAt, [SETTINGS_FILE])).get(SETTINGS_FILE);
  const written = (blob && (await repository.read([blob])).get(blob)) || Buffer.from("");
  const { bytes, unread } = soundSettings(SETTINGS_FILE, written);
  const isUnread = (key: string) => unread.includes(key);
  // Any bot may be in those folders.
  if (["bot_folders", "definitions"].some(isUnread)) return [];
  // The first says where the state is, and the schedules in it rely on the others.
  const commitOf = ["state", "leader", "channels"].some(isUnread) ? async () => undefined : sources.commitOf;

  const problems: Problem[] = [];
  const read = (skipped?: string) =>
    snapshotReader(withSettings(repository, bytes, skipped), { ...sources, commitOf })({ fetch: false });
  const snapshot = await read().catch((error) => {
    const findings = error instanceof Failure ? error.findings : [];
    if (!findings[0]?.file.endsWith(CONTROL_FILE)) throw error;
    problems.push(...findings);
    return read(findings[0].file);
  });
  // Lines are looked up in the file as it is written.
  const readDefinition = async (path: string) => (path === SETTINGS_FILE ? written : snapshot.readDefinition(path));
  return [...problems, ...(await validate({ ...snapshot, readDefinition }, isUnread))];
}

/** The repository with other settings, and without the file `skipped`. */
function withSettings(repository: Repository, settings: Buffer, skipped = ""): Repository {
  const blob = blobId(settings);
  return {
    ...repository,
    async list(...where) {
      const listing = new Map(await repository.list(...where));
      listing.delete(skipped);
      return listing.has(SETTINGS_FILE) ? listing.set(SETTINGS_FILE, blob) : listing;
    },
    read: async (blobs) => (await repository.read(blobs.filter((other) => other !== blob))).set(blob, settings),
  };
}
