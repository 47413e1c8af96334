import { render } from "preact";
import { App } from "./app.tsx";
import { LiveApp } from "./live.tsx";
import { parseBoard } from "./parse-board.ts";

const written = parseBoard(document.getElementById("board")?.textContent ?? "null");

render(written ? <App board={written} /> : <LiveApp />, document.getElementById("page") as HTMLElement);
