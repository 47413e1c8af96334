import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PACKAGE_DIR } from "../cli/package-dir.ts";
import type { Board } from "./board.ts";

/** Every board starts with this, which is how one is told from a file that must not be overwritten. */
export const PAGE_START = '<!doctype html>\n<html lang="en" data-forgeline="board">';

/** With no board in it, the page asks its own server for one, and keeps asking. */
export async function renderPage(board?: Board): Promise<{ html: string; policy: string }> {
  const asset = (name: string) => readFile(join(PACKAGE_DIR, "dist/board", name), "utf8");
  const [script, style] = await Promise.all([asset("page.js"), asset("page.css")]);
  const hashOf = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "img-src data:",
    ...(board ? [] : ["connect-src 'self'"]),
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; ");
  // With no `<` in it, the data cannot end its element or open a comment.
  const data = JSON.stringify(board ?? null).replaceAll("<", "\\u003c");
  const html = `${PAGE_START}
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Forgeline</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>The board needs JavaScript. <code>forgeline status</code> shows the same in a terminal.</noscript>
<div id="page"></div>
<script id="board" type="application/json">${data}</script>
<script>${script}</script>
</body>
</html>
`;
  return { html, policy };
}
