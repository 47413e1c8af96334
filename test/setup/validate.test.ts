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

test("in Actions each problem is an annotation, and the JSON stays whole", async () => {
  const cli = cliIn(newRepository({ ...FILES, "bots/a,b.md": "---\ntemperature: 9%\n---\n" }), {
    GITHUB_ACTIONS: "true",
  });
  const { stdout, stderr } = await cli.run(["validate", "--json"]);
  expect(stderr.match(/^::(error|warning) file=/gm)).toHaveLength(JSON.parse(stdout).findings.length);
  expect(stderr).toMatch(/^::error file=bots\/a%2Cb\.md,line=2::.*"9%25"/m);
});
