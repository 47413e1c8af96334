import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { startChromium } from "../../scripts/start-chromium.mjs";
import { needTool } from "./tools.ts";

/** One Chromium for a test file. A test fails if its page throws, opens a dialog or breaks its content policy. */
export function sharedBrowser() {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());

  return async (context, options: BrowserContextOptions = {}) => {
    browser ??= startChromium(needTool(context, "chromium"));
    const page = await (await browser).newPage({ locale: "en-US", ...options });
    const [faults, requests] = [[] as string[], [] as string[]];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("console", (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => requests.push(request.url()));
    onTestFinished(async () => {
      await page.context().close();
      expect(faults).toEqual([]);
    });
    return { page, faults, requests };
  };
}
