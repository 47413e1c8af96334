import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isLive } from "../../core/records/job.ts";
import { hasEnded } from "../../core/records/project.ts";
import type { Board } from "../board.ts";
import { Cost } from "./cost.tsx";
import { Jobs } from "./jobs.tsx";
import { Overview } from "./overview.tsx";
import { count, Now } from "./parts.tsx";
import { linkTo, usePlace } from "./place.ts";
import { Projects } from "./projects.tsx";
import { Schedules } from "./schedules.tsx";
import { Todos } from "./todos.tsx";

interface View {
  id: string;
  name: string;
  Page(props: { board: Board; item?: string }): ComponentChildren;
  tally?(board: Board): number;
}

const waiting = ({ gates, yours }: Board) => gates.length + yours.length;

const OVERVIEW: View = { id: "overview", name: "Overview", Page: Overview, tally: waiting };
const VIEWS: View[] = [
  OVERVIEW,
  {
    id: "projects",
    name: "Projects",
    Page: Projects,
    tally: (board) => board.projects.filter((each) => !hasEnded(each)).length,
  },
  {
    id: "todos",
    name: "Todos",
    Page: Todos,
    tally: (board) => board.todos.filter(({ status }) => status !== "done").length,
  },
  { id: "jobs", name: "Jobs", Page: Jobs, tally: (board) => board.jobs.filter(isLive).length },
  { id: "schedules", name: "Schedules", Page: Schedules, tally: (board) => board.schedules.length },
  { id: "cost", name: "Cost", Page: Cost },
];

/** `connection` is what a live page says of itself. A written one says when it was written. */
export function App({ board, connection }: { board: Board; connection?: ComponentChildren }) {
  const { view, item } = usePlace();
  const current = VIEWS.find(({ id }) => id === view) ?? OVERVIEW;
  const main = useRef<HTMLElement>(null);

  // A plain effect waits for the next paint, and a key that is pressed before then would be lost.
  useLayoutEffect(() => {
    document.title = `${waiting(board) > 0 ? `(${count(waiting(board))}) ` : ""}${board.name} · Forgeline`;
  }, [board]);
  useLayoutEffect(() => {
    addEventListener("keydown", followKey);
    return () => removeEventListener("keydown", followKey);
  }, []);
  // A link that was followed is gone with its view, and the keyboard would start again from the top.
  const shown = useRef(`${view} ${item}`);
  useLayoutEffect(() => {
    if (shown.current === `${view} ${item}`) return;
    shown.current = `${view} ${item}`;
    scrollTo(0, 0);
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [view, item]);

  return (
    <Now.Provider value={board.at}>
      <header class="top">
        <div class="bar">
          <h1>
            <span class="brand">Forgeline</span> {board.name}
          </h1>
          <span class="muted stamp" title={`Read from ${board.source}`}>
            {connection ??
              `As of ${new Date(board.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`}
          </span>
          <ThemeSwitch />
        </div>
        <nav aria-label="Views">
          {VIEWS.map(({ id, name, tally }, index) => {
            const n = tally?.(board) ?? 0;
            return (
              <a
                key={id}
                href={linkTo(id)}
                aria-current={id === current.id ? "page" : undefined}
                aria-keyshortcuts={`${index + 1}`}
              >
                {name}{" "}
                {n > 0 && (
                  <span class="tally" data-tone={id === OVERVIEW.id ? "waiting" : undefined}>
                    {count(n)}
                  </span>
                )}
              </a>
            );
          })}
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        <current.Page key={item} board={board} item={item} />
      </main>
      <footer class="muted">
        Read from {board.source}. Keys: <kbd>1</kbd> to <kbd>{VIEWS.length}</kbd> change the view, <kbd>/</kbd>{" "}
        searches.
      </footer>
    </Now.Provider>
  );
}

function followKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey || target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return;
  const view = VIEWS[Number(key) - 1];
  if (view) location.hash = linkTo(view.id);
  const search = document.querySelector<HTMLElement>("input[type=search]");
  if (key !== "/" || !search) return;
  event.preventDefault();
  search.focus();
}

function ThemeSwitch() {
  const [isDark, setDark] = useState(matchMedia("(prefers-color-scheme: dark)").matches);
  function flip() {
    document.documentElement.style.colorScheme = isDark ? "light" : "dark";
    setDark(!isDark);
  }
  return (
    <button type="button" onClick={flip}>
      {isDark ? "Light" : "Dark"}
    </button>
  );
}
