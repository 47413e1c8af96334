import { expect, test } from "vitest";
import { stringify } from "yaml";
import { serveIn } from "../server/world.ts";
import { sharedBrowser } from "../support/browser.ts";
import { eventually } from "../support/eventually.ts";
import { writeFiles } from "../support/scratch.ts";
import { ago, busyDay, cost, gate, job, record, running, squadWith, todo } from "./world.ts";

const openPage = sharedBrowser();
const VIEWS = ["Overview", "Projects", "Todos", "Jobs", "Schedules", "Cost"];
const PHONE = { viewport: { width: 340, height: 640 } };

async function boardOf(context, files, options = {}) {
  const opened = await openPage(context, options);
  const { url, findings } = await squadWith(files).ok("board");
  await opened.page.goto(url);
  return { ...opened, url, findings };
}

async function show(page, view: string) {
  await page.keyboard.press(`${VIEWS.indexOf(view) + 1}`);
  await page.locator("nav [aria-current]", { hasText: view }).waitFor();
}

const textIn = (page, name: string) => page.getByRole("region", { name, exact: true }).innerText();
const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

async function unfold(page) {
  const closed = await page.$$eval("details:not([open])", (all) => all.map((each) => (each.open = true)).length);
  await eventually(async () => expect(await page.locator(".folded").count()).toBeGreaterThanOrEqual(closed));
}

test("one file shows the gates, projects, todos, jobs, schedules and cost, and asks for nothing else", async (context) => {
  const { page, url, requests } = await boardOf(context, busyDay());
  await unfold(page);
  expect(await page.title()).toMatch(/^\(2\) /);
  const needed = await textIn(page, "Needs you");
  expect(needed).toMatch(/Approve the plan.*with a header.*forgeline approve export-9-plan_approval.*Call the bank/s);
  expect(needed).not.toContain("Sign the form");
  expect(await textIn(page, "Stuck")).toContain("The vault is locked.");

  await show(page, "Projects");
  expect(await page.locator("[aria-current=step]").innerText()).toContain("plan_approval");
  expect([await page.locator(".node").count(), await page.locator(".edge.taken").count()]).toEqual([15, 5]);
  await show(page, "Todos");
  expect(await textIn(page, "open")).toMatch(/Call the bank.*Sign the form.*after bank/s);
  expect(await textIn(page, "blocked")).toContain("Rotate the keys");
  await show(page, "Jobs");
  await unfold(page);
  expect(await textIn(page, "Jobs")).toMatch(/running.*editFile src\/cart\.js.*failed.*It ran out of turns/s);
  await show(page, "Schedules");
  expect(await textIn(page, "Schedules")).toMatch(/digest.*@daily.*Next run\s+in /s);
  await show(page, "Cost");
  expect(await textIn(page, "Cost of jobs, 30 days")).toContain("$3.75");
  expect(await textIn(page, "By bot")).toMatch(/project-worker.*\$3\.25.*project-evaluator.*\$0\.50/s);
  expect(requests).toEqual([url]);
});

test("the keyboard alone reaches a project, a node and a job's steps", async (context) => {
  const { page } = await boardOf(context, busyDay());
  async function tabTo(text: string) {
    const focused = () =>
      page.evaluate(() => document.activeElement.matches("a, button, summary") && document.activeElement.textContent);
    for (let presses = 0; !`${await focused()}`.includes(text); presses++) {
      expect(presses, `Tab reaches ${text}`).toBeLessThan(40);
      await page.keyboard.press("Tab");
    }
    expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe("solid");
    await page.keyboard.press("Enter");
  }
  await tabTo("Search by tag");
  await page.getByRole("heading", { name: "Search by tag" }).waitFor();
  await tabTo("plan_eval");
  expect(await textIn(page, "plan_eval")).toMatch(/project-evaluator.*Judge the plan.*→ plan_approval/s);

  await show(page, "Jobs");
  await page.keyboard.press("/");
  await page.keyboard.type("cart-1");
  await page.getByText("1 of the newest 5").waitFor();
  await tabTo("cart-1-execute");
  expect(await page.getByRole("list", { name: "Steps" }).innerText()).toContain("readFile src/cart.js");
  await page.goBack();
  await page.getByRole("heading", { name: "Search by tag" }).waitFor();
});

test("a key that is pressed as soon as the page is there is not lost", async (context) => {
  const { page } = await openPage(context);
  await page.addInitScript(() =>
    addEventListener("DOMContentLoaded", () => dispatchEvent(new KeyboardEvent("keydown", { key: "3" }))),
  );
  await page.goto((await squadWith({}).ok("board")).url);
  await eventually(async () => expect(await page.locator("nav [aria-current]").innerText()).toContain("Todos"));
});

/** The lowest WCAG contrast ratio of any text on the page, and how light the page is. It runs in the browser. */
function measureColours() {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const lightness = (layers: string[]) => {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((n) => ((n / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const ratios = [...document.querySelectorAll("#page *")]
    .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node.nodeValue?.trim()))
    .map((element) => {
      const ratio = lightness([getComputedStyle(element).color]) / lightness(behind(element));
      return { text: element.textContent, ratio: Math.max(ratio, 1 / ratio) };
    });
  return { worst: ratios.sort((a, b) => a.ratio - b.ratio)[0], isLight: lightness(behind(document.body)) > 0.5 };
}

test("on a phone, in light and in dark, every view fits and its text is legible", async (context) => {
  const { page } = await boardOf(context, busyDay(), PHONE);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    for (const view of VIEWS) {
      await show(page, view);
      const { worst, isLight } = await page.evaluate(measureColours);
      expect(isLight).toBe(colorScheme === "light");
      expect(worst.ratio, `${colorScheme} ${view}: ${worst.text}`).toBeGreaterThanOrEqual(4.5);
      expect(await overflowOf(page)).toBe(0);
    }
  }
  await page.getByRole("button", { name: "Dark" }).click();
  expect((await page.evaluate(measureColours)).isLight).toBe(false);
});

test("markup in every field shows as text, and a very long word breaks no layout", async (context) => {
  const text = (field: string) =>
    `</script><!--<img src=x onerror=alert(1)>"'&amp;$& \u202e${field} ${"w".repeat(200)}`;
  const [id, node] = ["<img src=x onerror=alert(1)>", "constructor"];
  const url = "javascript:alert(1)";
  const branches = [
    { condition: text("condition"), next: "done" },
    { condition: "again", next: node },
  ];
  const nodes = { [node]: { task: text("task"), branches }, done: { terminal: true } };
  const trail = [{ node, at: ago(5), by: text("by"), result: text("visit") }];
  const reports = [{ name: text("name"), copy: `${id}/shown/1-plan.md` }];
  const said = { bot: text("bot"), model: text("model"), message: text("message"), error: text("error") };
  const files = {
    "forgeline.yml": stringify({
      schedules: [{ id: "daily", cron: "@daily", bot: "project-worker", task: text("chore") }],
    }),
    "bots/workflows/odd.yaml": stringify({ start: node, nodes }),
    [`projects/${id}/project.md`]: record({ title: text("title"), workflow: "odd" }, text("goal")),
    [`projects/${id}/_progress.md`]: record({ trail }),
    [`projects/${id}/shown/1-plan.md`]: text("report"),
    "projects/broken/project.md": record({ phase: text("phase") }, "A goal."),
    ...gate(id, { title: text("gate"), project: id, url, reports }, text("summary")),
    ...job(
      id,
      { ...said, project: id, ended: ago(1), cost: cost(1), run_url: url, steps: [text("step")] },
      text("result"),
    ),
    ...todo(id, { title: text("todo"), status: "blocked", setback: text("setback") }, text("body")),
  };
  const { page, requests } = await boardOf(context, files, PHONE);
  let shown = "";
  for (const view of VIEWS) {
    await show(page, view);
    if (view === "Projects") await page.getByRole("button", { name: node }).click();
    await unfold(page);
    shown += await page.locator("#page").textContent();
    expect(await page.locator('img, #page script, a:not([href^="#"])').count()).toBe(0);
    expect(await overflowOf(page), view).toBe(0);
  }
  const fields =
    "condition task by visit name bot model message error chore title goal report gate summary step result todo setback body";
  for (const field of fields.split(" ")) expect(shown).toContain(text(field).replace("\u202e", ""));
  expect([shown.includes("\u202e"), requests.length]).toEqual([false, 1]);
});

test("the page's policy runs no other script and lets nothing out", async (context) => {
  const { page, faults } = await boardOf(context, {});
  expect(await page.locator("main").innerText()).toMatch(/Nothing waits for you.*forgeline project new/s);
  await expect(page.addScriptTag({ content: "window.ran = true" })).rejects.toThrow();
  await expect(page.evaluate(() => fetch("data:,text"))).rejects.toThrow();
  await eventually(() => expect(faults.join()).toMatch(/Content Security Policy/));
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  page.removeAllListeners("console");
  faults.length = 0;
});

test("of 10,000 todos, few are drawn at once and any can be found", async (context) => {
  const { page } = await openPage(context);
  const cli = squadWith({});
  for (let n = 0; n < 10_000; n++)
    writeFiles(cli.dir, {
      [`projects/inbox/todos/t${n}.md`]: `---\nstatus: ${n % 2 ? "open" : "done"}\nfor: human\n---\nCheck page ${n}.\n`,
    });
  await page.goto((await cli.ok("board")).url);
  for (const view of ["Overview", "Todos"]) {
    await show(page, view);
    expect(await page.locator("*").count()).toBeLessThan(1000);
  }
  await page.getByRole("region", { name: "open" }).getByText("Show 100 more of 4,975").click();
  await page.getByText("Show 100 more of 4,875").waitFor();
  await page.getByRole("searchbox").fill("page 9999");
  await page.getByText("1 of 10,000").waitFor();
  expect(await textIn(page, "open")).toContain("Check page 9999.");
});

test("serve shows the board to a signed-in browser, keeps it current, and it says when the server is gone", async (context) => {
  const { page } = await openPage(context);
  const cli = squadWith({
    ...job("busy", running(30)),
    ...todo("bank", { title: "Call the bank", for: "human" }, "Fees."),
  });
  const server = await serveIn(cli);
  for (const path of ["/", "/board.json"]) expect((await server.send("GET", path, undefined, {})).code).toBe(401);
  await page.goto((await server.send("POST", "/login")).link);
  await page.getByText("Call the bank").click();
  await page.waitForResponse((response) => response.status() === 304);

  await cli.ok("todo", "add", "Sign the form", "--for", "human");
  await server.send("POST", "/tick");
  await page.getByText("Sign the form").waitFor();
  expect(await textIn(page, "Needs you")).toContain("Fees.");
  expect(await page.getByRole("status").innerText()).toBe("Live");

  server.kill("SIGTERM");
  await page.getByText("Not live: no answer from the server").waitFor();
  expect(await textIn(page, "Needs you")).toContain("Sign the form");
});
