import * as v from "valibot";
import { defineTool } from "./define-tool.ts";

export const datetimeTool = defineTool({
  name: "getDatetime",
  description: "The current date and time, in UTC.",
  input: v.object({}),
  run() {
    const now = new Date();
    return `${now.toISOString()} (${now.toLocaleDateString("en", { weekday: "long", timeZone: "UTC" })})`;
  },
});
