import { useEffect, useState } from "preact/hooks";

/** The address's fragment says what is shown, so that links, reloading and the back button work. */
export function linkTo(view: string, item?: string): string {
  return `#${new URLSearchParams(item === undefined ? { view } : { view, item })}`;
}

export function usePlace(): { view: string; item?: string } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  const params = new URLSearchParams(hash.slice(1));
  return { view: params.get("view") ?? "overview", item: params.get("item") ?? undefined };
}
