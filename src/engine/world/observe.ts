import type { Fact } from "../../core/facts.ts";
import { messageOf } from "../../core/failure.ts";
import { goneHolders } from "../../core/jobs/gone-holders.ts";
import { findRequests } from "../../github/chat/find-requests.ts";
import { type Observation, observeGitHub } from "../../github/observe-github.ts";
import type { Stage } from "../../github/stage.ts";
import { listArchive } from "../../store/find-archived.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { hasDied } from "../processes.ts";
import type { Surroundings } from "../runtime.ts";

export async function observe(around: Surroundings, snapshot: Snapshot) {
  const { forge, repository, thread, isSweep } = around;
  const facts = goneHolders(snapshot.state, "ended", ({ holder }) => holder.kind === "process" && hasDied(holder));
  if (!forge)
    return { facts: [...facts, ...(around.onGitHub ? [] : await mergedByHand(around, snapshot))], failures: [] };
  const stage = { forge, snapshot, defaultBranch: repository.defaultBranch };
  const seen = await observeGitHub(stage, { now: around.now(), thread, isSweep });
  const asked = await forgeRequests(around, stage, seen);
  return { facts: [...facts, ...seen.facts, ...asked], failures: seen.failures };
}

async function forgeRequests(around: Surroundings, stage: Stage, { comments, failures }: Observation) {
  const finishedJobs = async () =>
    new Set((await listArchive(around.repository, stage.snapshot, "jobs")).map(({ name }) => name.slice(0, -3)));
  const facts: Fact[] = [];
  try {
    for (const request of await findRequests(stage, { comments, now: around.now(), finishedJobs })) {
      facts.push(await (await import("./forge-requests.ts")).factOf(stage, request));
    }
  } catch (error) {
    failures.push(messageOf(error));
  }
  return facts;
}

/** Away from GitHub, a person may merge an offered branch with git or on another forge. */
async function mergedByHand(around: Surroundings, { state, isState }: Snapshot): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const { offer, project, marker, visit } of state.gates.values()) {
    if (!offer || !project) continue;
    const { branch, head } = offer;
    const merged: Fact = { kind: "pull-ended", how: "merged", project, branch, visit, head, by: "hand" };
    if (offer.kind === "report") {
      if (state.files.has(offer.copy)) facts.push(merged);
      continue;
    }
    const standing = await (await around.workspaces()).offer({ branch, message: "Look", isState });
    if (standing.kind === "conflict") facts.push({ kind: "offer-conflicts", marker, files: standing.files });
    // A branch that is gone or was reset may have been thrown away, which is no approval.
    if (standing.kind === "unchanged" && (await around.repository.tip(branch)) === head) facts.push(merged);
  }
  return facts;
}
