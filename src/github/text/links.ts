export function urlPath(path: string): string {
  return path.replace(/[^/]+/g, (part) => encodeURIComponent(part).replaceAll("(", "%28").replaceAll(")", "%29"));
}

/** A file's page. `home` is the repository's own. */
export function fileUrl(home: string, branch: string, path: string): string {
  return `${home}/blob/${urlPath(`${branch}/${path}`)}`;
}
