import { withoutControls } from "../../core/plain-text.ts";
import type { Board } from "../board.ts";

/** Control characters could turn the text around them backwards, or act in the terminal that a command is pasted in. */
export function parseBoard(json: string): Board | null {
  return JSON.parse(json, (_, value) => (typeof value === "string" ? withoutControls(value) : value));
}
