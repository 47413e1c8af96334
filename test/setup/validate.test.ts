import { expect, test } from "vitest";
import { cliIn } from "../support/cli.ts";
import { newRepository } from "../support/scratch.ts";

const FILES = {
  "forgeline.yml": "modle: openai:gpt-5\n",
  "bots/worker.md": "---\nname: Worker\n---\nWork.\n",
  "bots/hot.md": "---\ntemperature: 9\ntools: [redFile]\n---\nWork.\n",
  "bots/workflows/broken.yaml": "start: a\nnodes:\n  a: { task: x, bot: wroker }\n  b: { terminal: true }\n",
  "bots/workflows/loop.yaml": "bot: worker\nstart: a\nnodes:\n  a: { task: x, next: b }\n  b: { task: x, next: a }\n",
};
const said = ({ findings }) => findings.map(({ file, line, message }) => `${file}:${line} ${message}`);

test("one run reports every problem, even behind broken settings and in broken files", async () => {
  expect(said(await cliIn(newRepository(FILES)).json("validate"))).toEqual(
    [
      /^forgeline.yml:1 .*Did you mean "model"/,
      /^bots\/hot.md:2 .*between 0 and 2/,
      /^bots\/hot.md:3 .*no tool "redFile".*Did you mean "readFile"/,
      /^bots\/workflows\/broken.yaml:3 .*dead end/,
      /^bots\/workflows\/broken.yaml:3 .*Did you mean "worker"/,
      /^bots\/workflows\/broken.yaml:4 Nothing leads .* "b"/,
      /^bots\/workflows\/loop.yaml:4 No way leads from "a", "b" to an end/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("what broken settings may define is not called unknown", async () => {
  const files = {
    "forgeline.yml": "providers: { own: { base_url: nowhere } }\nmcp_servers: { docs: { command: x } }\n",
    "bots/worker.md": "---\nmodel: own:big\ntools: [docs]\n---\nWork.\n",
    "bots/workflows/project.yaml": "bot: worker\nstart: a\nnodes:\n  a: { task: x, terminal: true }\n",
  };
  expect(said(await cliIn(newRepository(files)).json("validate"))).toEqual([expect.stringContaining("must be a URL")]);
});

const WORKER = { "bots/worker.md": FILES["bots/worker.md"] };
const PROJECT = { "bots/workflows/project.yaml": "bot: worker\nstart: a\nnodes:\n  a: { task: x, terminal: true }\n" };
const schedule = (keys: string) => `  - { task: Report., ${keys} }\n`;

test.for<[string, Record<string, string>, RegExp[]]>([
  [
    "a wrong setting hides neither the other settings' names nor the state",
    {
      "forgeline.yml": `handoff: never\nleader: wroker\nmodel: nobody:big\nschedules:\n${schedule("id: a, cron: '@daily', bot: wroker")}`,
      "projects/inbox/todos/tidy.md": "---\nstauts: done\npriority: [1]\n---\nTidy.\n",
      "projects/_forgeline/control.md": "---\npaused: perhaps\n---\n",
    },
    [
      /^forgeline.yml:1 .*handoff/,
      /^forgeline.yml:2 .*no bot "wroker" to lead/,
      /^forgeline.yml:3 .*"nobody"/,
      /^forgeline.yml:5 .*no bot "wroker". Did you mean "worker"/,
      /control.md:2 .*paused/,
      /tidy.md:2 .*Did you mean "status"/,
      /tidy.md:3 .*priority/,
    ],
  ],
  [
    "a misspelt setting makes nothing that it defines unknown",
    {
      "forgeline.yml": `provders: { own: { base_url: "http://127.0.0.1:1" } }\nmodel: own:big\nleadr: worker\nschedules:\n${schedule("id: a, cron: '@daily'")}`,
    },
    [/:1 .*Did you mean "providers"/, /:3 .*Did you mean "leader"/],
  ],
  [
    "one fault of a schedule hides no other",
    {
      "forgeline.yml": `schedules:\n${[
        "id: a, cron: '@daily', channel: slack, bot: wroker, skill: none",
        "id: a, cron: often, workflow: projcet",
        "id: b, cron: often, bot: gone, enabled: false",
      ]
        .map(schedule)
        .join("")}`,
    },
    [
      /:2 .*no place to go/,
      /:2 .*"wroker"/,
      /:2 .*"none"/,
      /:3 .*same "id"/,
      /:3 .*cron/,
      /:3 .*"projcet"/,
      /:4 .*cron/,
    ],
  ],
  [
    "the settings' problems come in the order of their lines",
    { "forgeline.yml": "leader: wroker\nhandoff: never\n" },
    [/:1 .*"wroker"/, /:2 .*handoff/],
  ],
  [
    "a sound schedule hides nothing of a broken one on its line",
    {
      "forgeline.yml":
        "schedules: [{ id: a, cron: '@daily', task: x, bot: worker }, { id: b, cron: often, task: x, bot: wroker }]\n",
    },
    [/cron/, /no bot "wroker"/],
  ],
  [
    "a broken bot's provider and fragments are looked up, and it still counts as the leader",
    {
      "forgeline.yml": "leader: hot\n",
      "bots/hot.md": "---\ntemperature: 9\nmodel: nobody:big\ninclude: [one, two]\n---\nWork.\n",
    },
    [/:2 .*between 0 and 2/, /:3 .*"nobody"/, /:4 .*one.md does not exist/, /:4 .*two.md does not exist/],
  ],
  [
    "an unknown tool is reported at its key, however that is spelt",
    { "bots/other.md": "---\ndescription: Reads.\nallowed-tools: Read, frobnicate\n---\nRead.\n" },
    [/other.md:3 .*"frobnicate"/],
  ],
  [
    "a broken workflow's loops and events are checked",
    {
      "bots/workflows/loop.yaml":
        "single: perhaps\non: { finished: projcet }\nbot: worker\nstart: a\nnodes:\n  a: { task: x, next: a }\n",
      "bots/workflows/slip.yaml":
        "bot: worker\nstart: a\nnodes:\n  a: { task: x, next: dnoe }\n  done: { terminal: true }\n",
    },
    [/loop.yaml:1 .*single/, /loop.yaml:2 .*"project"\?/, /loop.yaml:6 No way leads/, /slip.yaml:4 .*"done"\?/],
  ],
])("%s", async ([, files, patterns]) => {
  expect(said(await cliIn(newRepository({ ...WORKER, ...PROJECT, ...files })).json("validate"))).toEqual(
    patterns.map((pattern) => expect.stringMatching(pattern)),
  );
});

test("in Actions each problem is an annotation, and the JSON stays whole", async () => {
  const cli = cliIn(newRepository({ ...FILES, "bots/a,b.md": "---\ntemperature: 9%\n---\n" }), {
    GITHUB_ACTIONS: "true",
  });
  const { stdout, stderr } = await cli.run(["validate", "--json"]);
  expect(stderr.match(/^::(error|warning) file=/gm)).toHaveLength(JSON.parse(stdout).findings.length);
  expect(stderr).toMatch(/^::error file=bots\/a%2Cb\.md,line=2::.*"9%25"/m);
});
