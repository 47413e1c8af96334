/** One cycle, with its first member again at its end. It keeps its own stack, since a chain may be thousands long. */
export function findCycle<T>(starts: T[], needs: (item: T) => T[]): T[] | undefined {
  const marks = new Map<T, "open" | "clear">();
  for (const start of starts) {
    const path: { item: T; left: T[] }[] = [];
    const visit = (item: T) => {
      marks.set(item, "open");
      path.push({ item, left: [...needs(item)] });
    };
    if (!marks.has(start)) visit(start);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.left.pop();
      if (next === undefined) {
        marks.set(top.item, "clear");
        path.pop();
      } else if (marks.get(next) === "open") {
        const items = path.map(({ item }) => item);
        return [...items.slice(items.indexOf(next)), next];
      } else if (!marks.has(next)) visit(next);
    }
  }
  return undefined;
}
