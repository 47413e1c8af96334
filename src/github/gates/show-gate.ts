import { later, MINUTE } from "../../core/deadlines.ts";
import type { ThreadSeen } from "../../core/facts.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import { workflowOf } from "../../core/projects/workflow-of.ts";
import type { Gate } from "../../core/records.ts";
import { reportText } from "../../files/text-of.ts";
import { isOurs } from "../authors.ts";
import type { Forge } from "../forge.ts";
import { isRefusal } from "../rest/refusal.ts";
import type { Stage } from "../stage.ts";
import { fileUrl, urlPath } from "../text/links.ts";
import { LABEL, markerIn, markerLine } from "../text/marker.ts";
import { baseOf, findPull } from "./find-pull.ts";
import { type GateView, renderGate } from "./render-gate.ts";

/** Room for a runner's clock to be ahead of GitHub's. */
const CLOCK_MARGIN_MS = 60 * MINUTE;

interface Showing extends Stage {
  /** An earlier try may have opened it already. */
  retry: boolean;
  redact(text: string): Promise<string>;
}

type Shown = ThreadSeen["thread"];

/** Opens the gate's issue or pull request, or adopts the one that is there. A failed look-up throws. */
export async function showGate(gate: Gate, showing: Showing): Promise<Shown> {
  const { forge, snapshot, retry, redact } = showing;
  const project = snapshot.state.projects.get(gate.project ?? "");
  const workflow = project && workflowOf(snapshot.definitions, project);
  const contents = await snapshot.readState(gate.reports.flatMap(({ copy, previous }) => [copy, previous ?? copy]));
  const texts = new Map<string, string>();
  for (const [path, bytes] of contents) texts.set(path, await redact(reportText(path, bytes)));
  const linkTo = (path: string) => fileUrl(forge.url, snapshot.branch, `${snapshot.root}/${path}`);
  const render = async (more: Partial<GateView> = {}) => {
    const { title, body } = renderGate({ gate, project, workflow, texts, linkTo, ...more });
    return { title: await redact(title), body: await redact(body) };
  };

  const standing = gate.offer?.kind === "work" ? project?.progress.pull : undefined;
  if (standing) {
    await showAgain(gate, standing.number, (await render()).body, showing);
    return { kind: "pull", number: standing.number, url: standing.url };
  }

  // A request whose answer was lost may still have opened it. One that met a rate limit has not.
  const adoptOrFail = async (error: unknown) => {
    if (error instanceof Failure && error.exit === EXIT.refused) throw error;
    return (await findMarked(forge, gate).catch(() => undefined)) ?? Promise.reject(error);
  };
  const earlier = retry ? await findMarked(forge, gate) : undefined;
  return earlier ?? open(gate, showing, render).catch(adoptOrFail);
}

type Render = (more?: Partial<GateView>) => Promise<{ title: string; body: string }>;

async function open(gate: Gate, stage: Stage, render: Render): Promise<Shown> {
  const { forge } = stage;
  if (!gate.offer) return { kind: "issue", ...(await forge.createIssue({ ...(await render()), label: LABEL })) };

  const [head, base] = [gate.offer.branch, baseOf(gate.offer, stage)];
  const text = await render();
  const creation = await forge.createPull({ ...text, head, base });
  if (creation.kind === "created") return { kind: "pull", number: creation.number, url: creation.url };
  const pull = await findPull(gate, stage);
  if (pull) return { kind: "pull", number: pull.number, url: pull.url };
  if (creation.kind === "exists") throw new Failure(`GitHub has a pull request for ${head}, but does not list it yet.`);

  const query = new URLSearchParams({ quick_pull: "1", title: text.title, labels: LABEL });
  const compareUrl = `${forge.url}/compare/${urlPath(base)}...${urlPath(head)}?${query}`;
  const byHand = { compareUrl, settingsUrl: `${forge.url}/settings/actions` };
  return { kind: "issue", ...(await forge.createIssue({ ...(await render({ byHand })), label: LABEL })) };
}

/** Another round on a pull request that is open. The comment comes last, so its marker proves that all was done. */
async function showAgain(gate: Gate, number: number, text: string, { forge, retry }: Showing): Promise<void> {
  async function isSaid(): Promise<boolean> {
    const marked = (await forge.comments(number)).filter(({ body }) => markerIn(body, "gate") === gate.marker);
    return (await Promise.all(marked.map((comment) => isOurs(forge, comment)))).includes(true);
  }
  if (retry && (await isSaid())) return;

  const body = (await forge.thread(number))?.body ?? "";
  // A description that a person wrote is theirs.
  const isFree = body.trim() === "" || markerIn(body, "gate") !== undefined;
  if (isFree) await forge.edit(number, { body: text });
  const update = `${markerLine("gate", gate.marker)}\nThe branch is updated, and ready for another look.`;
  await forge.comment(number, isFree ? update : text).catch(async (error) => {
    // A locked thread takes no comment, and its description shows the gate.
    if (!(isFree && isRefusal(error, 403)) && !(await isSaid().catch(() => false))) throw error;
  });
}

async function findMarked(forge: Forge, gate: Gate): Promise<Shown | undefined> {
  const threads = await forge.threadsSince(later(gate.created, -CLOCK_MARGIN_MS));
  for (const thread of threads.toSorted((a, b) => a.number - b.number)) {
    if (markerIn(thread.body, "gate") !== gate.marker || !(await isOurs(forge, thread))) continue;
    return { kind: thread.kind, number: thread.number, url: thread.url };
  }
  return undefined;
}
