import type { Offered } from "../../core/facts.ts";
import { approvedFile, branchOf, reportFile } from "../../core/layout.ts";
import type { Effect } from "../../core/plan.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Surroundings } from "../runtime.ts";
import { reviewCautions } from "./review-cautions.ts";

const MOST_FILES = 100;

type Request = Extract<Effect, { kind: "offer" }>;

/** Prepares the branch behind a pull-request gate. It is pushed together with the gate. */
export async function makeOffer(around: Surroundings, request: Request, snapshot: Snapshot): Promise<Offered> {
  const { project, serial, digest, report } = request;
  const result = await (report ? offerReport(around, request, report, snapshot) : offerWork(around, request, snapshot));
  return { kind: "offered", project, serial, digest, result };
}

async function offerWork(around: Surroundings, { project }: Request, snapshot: Snapshot): Promise<Offered["result"]> {
  const branch = snapshot.state.projects.get(project)?.progress.branch ?? branchOf(project);
  const message = `${project}: ready for review`;
  const offer = await (await around.workspaces()).offer({ branch, message, isState: snapshot.isState });
  if (offer.kind === "unchanged" && !(await around.repository.tip(branch))) return { kind: "missing", branch };
  if (offer.kind !== "ready") return offer;
  const files = offer.files.slice(0, MOST_FILES);
  const more_files = offer.files.length - files.length;
  const { repository } = around;
  const base = (await repository.tip(repository.defaultBranch)) ?? offer.head;
  const cautions = await reviewCautions(repository, {
    ...offer,
    base,
    check: snapshot.definitions.settings.check?.run,
  });
  const { head, update, marked } = offer;
  const shown = { kind: "work", branch, head, files, more_files, cautions } as const;
  return {
    kind: "ready",
    update,
    offer: shown,
    ifRefused: marked && { update: marked.update, offer: { ...shown, head: marked.head, skips_ci: true } },
  };
}

async function offerReport(
  { repository }: Surroundings,
  { project, serial }: Request,
  name: string,
  { commit, root, state }: Snapshot,
): Promise<Offered["result"]> {
  const branch = branchOf(`${project}-${serial}-${name.replace(/\.md$/, "")}`);
  const copy = approvedFile(project, serial, name);
  const files = new Map([[`${root}/${copy}`, { blob: state.files.get(reportFile(project, name)) ?? "" }]]);
  const [head] = await Promise.all([
    repository.commit({ parent: commit, message: `${project}: ${name}, as approved`, files }),
    repository.fetch([branch]),
  ]);
  const update = { branch, from: await repository.tip(branch), to: head };
  return { kind: "ready", update, offer: { kind: "report", branch, head, name, copy } };
}
