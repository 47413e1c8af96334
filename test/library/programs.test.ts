import { execFile } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { makeDue } from "../schedules/world.ts";
import { call, cliIn, finish, originOf } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { GIT_ENV, newRepository, scratch, writeFiles } from "../support/scratch.ts";
import { install, modelThat, startLeader } from "./world.ts";

/** A leader that sets the schedule it is asked for. Its result is "About <id>." */
async function squad() {
  const model = await modelThat(({ said, isResult, prompt }) => {
    const [, topic] = /Tell the (\w+)\./.exec(prompt) ?? [];
    if (topic) return finish({ summary: `About ${topic}.` });
    if (isResult) return { text: said };
    if (said === "List") return call("scheduleList", {});
    return call("scheduleSet", { id: said, cron: "@daily", task: `Tell the ${said}.` });
  });
  const dir = newRepository({
    "forgeline.yml": `model: local:small\nproviders:\n  local: { base_url: "${model.url}" }\n`,
    "bots/forge-chat.md": "---\ndescription: Talks.\ntools: [schedules]\n---\nYou talk.\n",
  });
  return { ...cliIn(dir), model };
}

/** Says its argument as ann. With none, it starts and prints what is delivered, until that is something. */
const PROGRAM = `import { forge } from "forgeline";
const leader = await forge({ rootDir: process.env.SQUAD });
if (process.argv[2]) await leader.send(process.argv[2], { sessionId: "ann" });
else await new Promise((told) => leader.sendMessage(({ content }) => told(console.log(content))).start());
await leader.stop();
`;

test("two scripts in one clone each get their own conversation's results, also from a new folder of any name", async () => {
  const cli = await squad();
  const releases = scratch();
  const manifest = '{ "name": "apps", "type": "module" }';
  writeFiles(releases, { "1/package.json": manifest, "1/slack.js": PROGRAM, "1/web.js": PROGRAM });
  install(releases);
  const env = { PATH: process.env.PATH, HOME: scratch(), SQUAD: cli.dir, ...GIT_ENV };
  const node = async (...args) => (await promisify(execFile)(process.execPath, args, { cwd: releases, env })).stdout;

  await node("1/slack.js", "news");
  await node("1/web.js", "sport");
  expect(JSON.stringify(cli.model.requests.at(-1).body.messages)).not.toContain("news");
  for (const id of ["news", "sport"]) makeDue(cli, id);
  await cli.ok("run");

  renameSync(join(releases, "1"), join(releases, "#2 100%"));
  expect(await node("#2 100%/web")).toBe("sport\n\nAbout sport.\n");
  expect(await node("#2 100%/slack.js")).toBe("news\n\nAbout news.\n");
});

test("one script in two clones is two programs, unless an appName makes it one", async () => {
  const { dir, model } = await squad();
  const origin = originOf(dir);
  const [here, there] = [origin.clone(), origin.clone()];
  async function say({ dir }, content, appName?) {
    const { leader } = await startLeader(dir, model, { appName });
    const { response } = await leader.send(content, { sessionId: "ann" });
    await leader.stop();
    return response;
  }
  await say(here, "news");
  await say(here, "sport", "shop");
  expect(await say(there, "List")).toBe("There is no schedule.");

  there.git("pull", "-q");
  for (const id of ["news", "sport"]) makeDue(there, id);
  there.git("push", "-q");
  await there.ok("run");
  const shop = await startLeader(there.dir, model, { appName: "shop" });
  await eventually(() => expect(shop.out).not.toEqual([]));
  await shop.leader.stop();
  expect(shop.texts()).toEqual(["sport\n\nAbout sport."]);
  expect((await there.ok("status", "--fetch")).messages).toMatchObject([{ title: "news" }]);
});
