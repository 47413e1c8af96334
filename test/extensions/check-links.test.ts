import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { brokenLinks, checkLinksTool } from "../../src/agent/extensions/check-links.ts";
import { writeRules } from "../../src/agent/tools/write-rules.ts";
import { readBot } from "../../src/files/bot.ts";
import { openCheckout } from "../../src/store/git/open-checkout.ts";
import { gitWorkspaces } from "../../src/workspace/git-workspaces.ts";
import { newRepository, PACKAGE, writeFiles } from "../support/scratch.ts";

const isState = () => false;
const manager = readBot("bots/page-manager.md", "page-manager", readFileSync(join(PACKAGE, "bots/page-manager.md")));
const rules = writeRules({ write: manager.value.write, isState });

/** A second job's worktree, on a branch where the first made `changes`. Null deletes a file. */
async function after(files, changes) {
  const repository = await openCheckout(newRepository(files), { local: true });
  const open = async () => {
    const worktree = await gitWorkspaces(repository).open({ branch: "forgeline/pages", onConflict: "keep", isState });
    onTestFinished(worktree.close);
    return worktree;
  };
  const first = await open();
  for (const [path, text] of Object.entries(changes)) {
    if (text === null) rmSync(join(first.dir, path));
    else writeFiles(first.dir, { [path]: text });
  }
  const unsaved = await brokenLinks(first);
  await repository.publish([await first.save("Change pages")]);
  const second = await open();
  expect(await brokenLinks(second)).toEqual(unsaved);
  return second;
}

const found = async (...given) => (await brokenLinks(...given)).map((line) => line.replace(/ leads to.*/, ""));

test("a move breaks links to the page and in it, and old faults are not reported", async () => {
  const guide = "[home](../README.md)\n[old](lost.md)\n";
  const worktree = await after(
    {
      "README.md":
        '[a](docs/my%20guide.md#top)\n[old](gone.md)\n\n[ref]: </docs/my guide.md>\n\n<a href="docs/my guide.md">a</a>\n',
      "docs/my guide.md": guide,
    },
    { "docs/my guide.md": null, "docs/start/guide.md": guide },
  );
  expect(await found(worktree)).toEqual([
    'README.md:1: "docs/my%20guide.md#top"',
    'README.md:4: "/docs/my guide.md"',
    'README.md:6: "docs/my guide.md"',
    'docs/start/guide.md:1: "../README.md"',
  ]);
});

test("of new text, only links that lead nowhere count", async () => {
  const added = `[new](typo.md) [folder](docs/) [site](docs/a.html) [web](https://example.com/x.md) [top](#top)
\`[code](no.md)\` [issues](../../issues) [address](/pricing)

[^1]: Ibid.
`;
  const old = "[old](gone.md)\r\n";
  const worktree = await after({ "README.md": old, "docs/a.md": "A" }, { "README.md": old + added });
  expect(await found(worktree)).toEqual(['README.md:2: "typo.md"']);
});

test("navigation entries for a deleted page are reported", async () => {
  const worktree = await after(
    {
      "docs/01-intro.md": "Intro",
      "docs/keep.md": "---\nid: kept\n---\n",
      "docs/SUMMARY.md": "- [Intro](01-intro.md)",
      "docs/api/_sidebar.md": "- [Intro](01-intro.md)",
      "docs/_toc.yml": "root: keep\nchapters:\n  - file: 01-intro\n",
      "mkdocs.yml": "x: !!python/name:a.b\nnav:\n  - keep.md\n  - Start:\n      - Intro: 01-intro.md\n  - old.md\n",
      "sidebars.js":
        "// It's the menu\nexport default { docs: [{ type: 'category', label: 'intro', items: ['intro'] }] };",
    },
    { "docs/01-intro.md": null, "sidebars.json": '{ "docs": ["kept", "kpet"] }' },
  );
  expect(await found(worktree)).toEqual([
    'docs/SUMMARY.md:1: "01-intro.md"',
    'docs/_toc.yml:3: "01-intro"',
    'docs/api/_sidebar.md:1: "01-intro.md"',
    'mkdocs.yml:5: "01-intro.md"',
    'sidebars.js:2: "intro"',
    'sidebars.json:1: "kpet"',
  ]);
});

test("a link that the bot may not mend is shown to it, and not held against it", async () => {
  const worktree = await after({ "AGENTS.md": "[a](a.md)", "a.md": "A" }, { "a.md": null });
  expect((await checkLinksTool(worktree).execute({})).text).toMatch(/^AGENTS\.md:1: /);
  expect(await found(worktree, rules)).toEqual([]);
});

test("Page Manager may write pages and navigation, and no code or definitions", () => {
  const allowed = ["README.md", "docs/a/b.png", "mkdocs.yml", "website/sidebars.ts", "book/_toc.yml"];
  const refused = ["src/a.ts", "package.json", "AGENTS.md", "bots/a.md", ".github/a.md"];
  expect([...allowed, ...refused].filter((path) => !rules.refusal(path))).toEqual(allowed);
  expect(manager.problems).toEqual([]);
});
