/** Up to here, comparing with each root is cheaper than cutting a path at each of its folders. */
const FEW = 8;

/** Tells whether a path is at or below one of `paths`, and not at or below one of `skip`. */
export function pathScope(paths: string[], skip: string[] = []): (path: string) => boolean {
  const wanted = within(paths);
  const skipped = within(skip);
  return (path) => wanted(path) && !skipped(path);
}

function within(paths: string[]): (path: string) => boolean {
  const roots = new Set(paths.map((path) => path.replace(/\/$/, "")));
  if (roots.has("") || roots.has(".")) return () => true;
  if (roots.size <= FEW) {
    const few = [...roots];
    return (path) => few.some((root) => path.startsWith(root) && (path[root.length] ?? "/") === "/");
  }
  return (path) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      if (roots.has(path.slice(0, end))) return true;
    }
    return false;
  };
}
