import { answerGate } from "../../../src/engine/operations/answer.ts";
import { startProject } from "../../../src/engine/operations/start-project.ts";
import { steer } from "../../../src/engine/operations/steer.ts";
import { addTodo } from "../../../src/engine/operations/todos.ts";
import { tick } from "../../../src/engine/tick.ts";
import { gatesIn, keyOf, markerOf, projectsIn } from "../oracle/read-files.ts";
import { driveRun } from "./callers.ts";
import { type StoredThread, WRITERS } from "./github.ts";
import { emit, runCommand } from "./runs.ts";
import type { Sim } from "./sim.ts";

/** Gives false where there is nothing to do it to. */
type Act = (sim: Sim) => unknown;

const REQUESTS: Record<string, Act> = {
  "starts a project from the Actions page": (sim) => emit(sim, { goal: sim.unique("goal") }),
  "pushes a project": (sim) => {
    const goal = sim.unique("goal");
    sim.oracle.accepted("project", goal);
    return push(sim, `projects/${goal}/project.md`, `${goal}\n`, "main");
  },
  "starts a project in a terminal": (sim) => {
    const goal = sim.unique("goal");
    runCommand(sim, "none", async (runtime) => {
      await startProject(runtime, { key: goal, goal });
      sim.oracle.accepted("project", goal);
    });
  },
  "asks for a project in a comment": (sim) => {
    const goal = sim.unique("goal");
    sim.oracle.accepted("project", goal);
    say(sim, "alice", sim.github.as("alice").openIssue({ title: goal }), "/forge new");
  },
  "starts a run in step mode": driveRun,
  "spawns a bot": (sim) => emit(sim, { spawn: sim.unique("errand") }),
  "talks to the squad": (sim) => {
    const message = sim.unique("errand");
    sim.oracle.accepted("job", message);
    say(sim, "alice", sim.github.as("alice").openIssue({ title: "A question" }), `/forge ${message}`);
  },
  "adds a todo": (sim) => {
    const title = sim.unique("todo");
    const bot = sim.dice.pick("todo's bot", ["project-worker", undefined]);
    runCommand(sim, "none", async (runtime) => {
      await addTodo(runtime, { key: title, title, bot }, "@alice");
      sim.oracle.accepted("todo", title);
    });
  },
};

const ANSWERS: Record<string, Act> = {
  approves: onThread(approve),
  "approves, and then edits what was shown": onThread(async (sim, thread) => {
    await approve(sim, thread);
    await editShown(sim);
  }),
  "edits what was shown, and then approves": onThread(async (sim, thread) => {
    await editShown(sim);
    await approve(sim, thread);
  }),
  "asks for changes": onThread((sim, { number, pull }) => {
    if (!pull || !sim.dice.chance("review", 50)) return say(sim, writer(sim), number, "/changes More");
    sim.github.as("bob").review(number, { state: "changes_requested", body: "More" });
    return emit(sim, { thread: number });
  }),
  rejects: onThread((sim, { number }) =>
    sim.dice.chance("by closing", 50) ? close(sim, "alice", number) : say(sim, "alice", number, "/reject"),
  ),
  "answers with no write access": onThread((sim, { number }) => {
    const words = sim.dice.pick("stranger", ["/approve", "/approve", "/cancel", "/reject", undefined]);
    return words ? say(sim, "mallory", number, words) : close(sim, "mallory", number);
  }),
  "edits a comment into an approval": onThread((sim, { number }) => {
    sim.github.as("bob").editComment(sim.github.as("alice").comment(number, "Hm."), "/approve");
    emit(sim, { thread: number });
  }),
  "steers by a comment": onThread((sim, { number }) =>
    say(sim, "alice", number, sim.dice.pick("command", ["/pause", "/resume", "/cancel", "/pause all", "/aprove"])),
  ),
  "deletes a gate's issue": onThread((sim, { number, pull }) => !pull && sim.github.deleteIssue(number)),
  "makes CI fail, or the branch conflict": onThread(({ github, dice }, thread) => {
    if (!thread.pull || !thread.body.includes("Changed files")) return false;
    return dice.pick("trouble", [github.failing, github.conflicting]).add(github.headOf(thread));
  }),
  "approves in a terminal": (sim) => {
    const gate = sim.dice.pick("gate", gatesIn(state(sim)));
    if (!gate) return false;
    sim.oracle.approvedInTerminal(gate.marker, "alice");
    return runCommand(sim, "none", (runtime, around) =>
      answerGate(runtime, around, { gate: gate.id, verdict: "approve", words: "", by: "@alice" }),
    );
  },
};

const EDITS: Record<string, Act> = {
  "lets the hourly sweep come": (sim) => sim.sweep(),
  "runs the squad in a terminal": (sim) => runCommand(sim, "all", (runtime) => tick(runtime, { observe: true })),
  "edits a goal or a plan": editShown,
  "adds a key of their own": (sim) => {
    const paths = [...state(sim).keys()].filter((path) => /^projects\/\w[^/]*\/(project|todos\/.*)\.md$/.test(path));
    // A plan's steps are made anew when the plan changes.
    const path = sim.dice.pick(
      "file",
      paths.filter((path) => !path.includes("-step-")),
    );
    const text = state(sim).get(path);
    if (!text?.startsWith("---\n")) return false;
    const line = `${sim.unique("note")}: 007 # mine\n`;
    sim.oracle.wrote(path, line);
    return push(sim, path, text.replace("---\n", `---\n${line}`));
  },
  "steers by editing project.md": onProject((sim, path, text, id) => {
    const nodes = sim.scenario.workflows[keyOf(text, "workflow") ?? "project"] ?? [];
    const status = sim.dice.pick("status", [undefined, undefined, "active", "paused", "blocked", "cancelled"]);
    const [key, value] = status ? ["status", status] : ["phase", sim.dice.pick("phase", nodes).id];
    if (!keyOf(text, key)) return false;
    if (status === "cancelled") sim.oracle.cancelled(id);
    return push(sim, path, text.replace(new RegExp(`^${key}: .*`, "m"), `${key}: ${value}`));
  }),
  "breaks project.md for a while": onProject((sim, path, text) => {
    const flaw = "oops: [\n";
    if (!text.startsWith("---\n") || text.includes(flaw)) return false;
    sim.clock.after(sim.dice.pick("broken for", [60_000, 600_000]), () =>
      push(sim, path, state(sim).get(path)?.replace(flaw, "") ?? ""),
    );
    return push(sim, path, text.replace("---\n", `---\n${flaw}`));
  }),
  "steers in a terminal": onProject((sim, _path, _text, project) => {
    const command = sim.dice.pick("command", ["resume", "pause", "cancel"] as const);
    if (command === "cancel") sim.oracle.cancelled(project);
    runCommand(sim, "none", (runtime) => steer(runtime, { command, project, by: "@alice" }));
  }),
  "finishes or reopens a todo by an edit": (sim) => {
    const todos = [...state(sim)].filter(([path]) => path.startsWith("projects/inbox/todos/"));
    const [path, text] = sim.dice.pick("todo", todos) ?? [];
    const status = keyOf(text, "status") === "done" ? "open" : "done";
    return path !== undefined && push(sim, path, text?.replace(/^status: .*/m, `status: ${status}`) ?? "");
  },
  "pushes to a work branch": (sim) => {
    const branches = [...sim.remote.tips.keys()].filter((name) => /^forgeline\/(?!.*-plan$)/.test(name));
    const branch = sim.dice.pick("branch", branches);
    return branch !== undefined && sim.remote.push(branch, "A fix", [[`src/${sim.unique("fix")}`, "fix"]]);
  },
};

const WHEN_ASKED = [ANSWERS, ANSWERS, ANSWERS, ANSWERS, ANSWERS, EDITS];
const OTHERWISE = [{}, {}, {}, {}, EDITS, EDITS, EDITS, REQUESTS] as Record<string, Act>[];

/** A person does one thing: the first is a request, and while a gate is open most are answers. */
export async function act(sim: Sim, isFirst = false): Promise<void> {
  if (sim.actsLeft === 0) return;
  sim.actsLeft--;
  const isAsked = openThreads(sim).length > 0;
  for (;;) {
    const acts = isFirst ? REQUESTS : sim.dice.pick("kind of act", isAsked ? WHEN_ASKED : OTHERWISE);
    const names = Object.keys(acts);
    if (names.length === 0) return;
    const name = sim.dice.chance("unusual act", acts === EDITS ? 100 : 65)
      ? sim.dice.pick("act", names)
      : (names[0] ?? "");
    if ((await acts[name]?.(sim)) !== false) {
      sim.count(`a person ${name}`);
      sim.tell(`A person ${name}.`);
      return;
    }
    if (!sim.dice.chance("thinks again", 25)) return;
  }
}

const state = ({ remote, scenario }: Sim) => remote.tree(scenario.stateBranch);
const writer = ({ dice }: Sim) => dice.pick("writer", WRITERS);

const openThreads = ({ github }: Sim) =>
  github.threads.filter(({ open, body, pull }) => open && (pull || markerOf(body)));

function onThread(action: (sim: Sim, thread: StoredThread) => unknown): Act {
  return (sim) => {
    const threads = openThreads(sim);
    return threads.length > 0 && action(sim, sim.dice.pick("thread", threads.reverse()));
  };
}

function onProject(action: (sim: Sim, path: string, text: string, id: string) => unknown): Act {
  return (sim) => {
    const id = sim.dice.pick("project", projectsIn(state(sim)));
    const path = `projects/${id}/project.md`;
    return id !== undefined && action(sim, path, state(sim).get(path) ?? "", id);
  };
}

async function approve(sim: Sim, thread: StoredThread): Promise<void> {
  const { github, remote } = sim;
  const [, base, head] = /\/compare\/(.+?)\.\.\.(.+?)\?/.exec(thread.body) ?? [];
  if (base && head && remote.tips.has(head)) {
    const opened = github.as("alice").openPull({ title: "Mine", body: "", head, base });
    if (opened.kind === "created" && sim.dice.chance("merges at once", 60))
      await approve(sim, github.threads.at(-1) ?? thread);
  } else if (!thread.pull) {
    const people = thread.body.includes("people must") ? [writer(sim), writer(sim)] : [writer(sim)];
    for (const login of people) say(sim, login, thread.number, "/approve");
  } else if (remote.tips.has(thread.pull.head) && !github.conflicting.has(github.headOf(thread))) {
    await github.as("alice").merge(thread.number);
    sim.tell(`alice merges #${thread.number}`);
    emit(sim, { thread: thread.number });
  }
}

function editShown(sim: Sim): unknown {
  return onProject((sim, path, text, id) => {
    const line = `${sim.unique("edit")}\n`;
    const plan = state(sim).get(`projects/${id}/plan.md`);
    if (plan && !sim.dice.chance("edits the goal", 30)) return push(sim, `projects/${id}/plan.md`, line + plan);
    sim.oracle.wrote(path, line);
    return push(sim, path, text + line);
  })(sim);
}

function say(sim: Sim, login: string, thread: number, body: string): void {
  sim.github.as(login).comment(thread, body);
  sim.tell(`${login} on #${thread}: ${body}`);
  emit(sim, { thread });
}

function close(sim: Sim, login: string, thread: number): void {
  sim.github.as(login).close(thread);
  sim.tell(`${login} closes #${thread}`);
  emit(sim, { thread });
}

async function push(sim: Sim, path: string, text: string, branch = sim.scenario.stateBranch): Promise<void> {
  await sim.remote.push(branch, "Edit", [[path, text]]);
  sim.tell(`alice pushes ${path}: ${JSON.stringify(text)}`);
  emit(sim, {});
}
