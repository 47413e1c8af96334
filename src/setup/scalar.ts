import { stringify } from "yaml";

/** Text as a one-line YAML value, safe inside `[...]` and `{...}` too. */
export function scalar(text: string): string {
  return stringify([text], { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 }).slice(1, -2);
}
