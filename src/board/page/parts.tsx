import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { relativeTime } from "../../core/time-span.ts";

/** The time that "5 min ago" counts from. */
export const Now = createContext("");

export const count = (n: number) => n.toLocaleString("en-US");

export function When({ time }: { time: string }) {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {relativeTime(time, useContext(Now))}
    </time>
  );
}

/** Its colour comes from the word, and never stands in for it. */
export function Badge({ word }: { word: string }) {
  return (
    <span class="badge" data-tone={word}>
      {word}
    </span>
  );
}

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside !== undefined && <span class="muted">{aside}</span>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

export function Text({ children }: { children?: string }) {
  return children?.trim() ? <p class="text">{children.trim()}</p> : null;
}

/** An address in a file is a link only if it is a web page's. */
export function WebLink({ url, children }: { url?: string; children: ComponentChildren }) {
  return url && /^https?:\/\//i.test(url) ? (
    <a class="button" href={url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  ) : null;
}

export function CommandLine({ line }: { line: string }) {
  const [said, say] = useState("Copy");
  async function copy() {
    try {
      await navigator.clipboard.writeText(line);
      say("Copied");
    } catch {
      say("Select it to copy");
    }
  }
  return (
    <div class="command">
      <code>{line}</code>
      <button type="button" aria-live="polite" onClick={copy} onBlur={() => say("Copy")}>
        {said}
      </button>
    </div>
  );
}

export function Meter({ part, whole }: { part: number; whole: number }) {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%` }} />
    </span>
  );
}

const MORE = 100;

/** Draws only the first rows, which keeps the page quick however many there are. */
export function Rows<T>({ items, first, row }: { items: T[]; first: number; row(item: T): ComponentChildren }) {
  const [shown, setShown] = useState(first);
  const left = items.length - shown;
  return (
    <>
      <ul class="rows">{items.slice(0, shown).map(row)}</ul>
      {left > 0 && (
        <button type="button" class="more" onClick={() => setShown(shown + MORE)}>
          Show {Math.min(MORE, left)} more{left > MORE && ` of ${count(left)}`}
        </button>
      )}
    </>
  );
}

/** Its content is drawn once it is opened. */
export function Fold({
  summary,
  open = false,
  children,
}: {
  summary: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}) {
  const [isOpen, setOpen] = useState(open);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="folded">{children}</div>}
    </details>
  );
}

export function Search({ label, value, onInput }: { label: string; value: string; onInput(value: string): void }) {
  return (
    <input
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={`${label}  ( / )`}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

/** The items whose text has every word of the query. */
export function matching<T>(items: T[], query: string, textsOf: (item: T) => (string | undefined)[]): T[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items.filter((item) => {
    const text = textsOf(item).join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
