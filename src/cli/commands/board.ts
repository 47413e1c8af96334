import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { boardReader } from "../../board/read-board.ts";
import { PAGE_START, renderPage } from "../../board/render-page.ts";
import { Failure, messageOf } from "../../core/failure.ts";
import { localFlag, type Run, textOption } from "../command.ts";
import { openCopy } from "../open/copy.ts";

export const board: Run = async (invocation) => {
  const { checkout, snapshot, source } = await openCopy(invocation);
  // Finished jobs stay out of the cache that `status` has to load.
  const cacheFile = join(checkout.gitDir, "forgeline/parsed-jobs.json");
  const read = await boardReader(
    checkout,
    cacheFile,
  )({
    snapshot,
    source,
    name: basename(checkout.root),
    now: new Date().toISOString(),
    flags: localFlag(invocation),
  });
  // In the git directory, the page is never committed by mistake.
  const file = resolve(invocation.cwd, textOption(invocation, "out") ?? join(checkout.gitDir, "forgeline/board.html"));
  const { html } = await renderPage(read);
  const before = await readFile(file, "utf8").catch(() => "");
  if (before && !before.startsWith(PAGE_START))
    throw new Failure(`${file} exists and is not a board, so it was left alone. Give --out another name.`);
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, html);
  } catch (error) {
    throw new Failure(`The board cannot be written to ${file}. Give --out another file. ${messageOf(error)}`);
  }
  const url = pathToFileURL(file).href;
  return {
    text: `Wrote the board, from ${source}. Open it in a browser:\n${url}`,
    data: { source, file, url },
    findings: snapshot.problems,
  };
};
