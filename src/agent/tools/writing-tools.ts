import { isUtf8 } from "node:buffer";
import { mkdir, rename, unlink, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import * as v from "valibot";
import type { Tool } from "../tool.ts";
import { defineTool } from "./define-tool.ts";
import { locate, type Place, readBytes, requireFile } from "./locate.ts";
import type { WriteRules } from "./write-rules.ts";

export function writingTools(root: string, rules: WriteRules): Tool[] {
  async function writable(path: string, lastLink: "follow" | "keep"): Promise<Place> {
    const place = await locate(root, path, lastLink);
    const refusal = rules.refusal(place.asked) ?? rules.refusal(place.path);
    if (refusal) throw new Error(refusal);
    return place;
  }

  return [
    defineTool({
      name: "writeFile",
      description: "Creates a file and its folders, or replaces its whole content.",
      input: v.object({ path: v.string(), content: v.string() }),
      async run({ path, content }) {
        const place = await writable(path, "follow");
        if (place.stats) requireFile(place);
        await makeFolders(place);
        await writeFile(place.absolute, content);
        return `${place.stats ? "Replaced" : "Created"} ${place.path}.`;
      },
    }),
    defineTool({
      name: "editFile",
      description: "Replaces exact text in a file. oldText must occur once, unless replaceAll is set.",
      input: v.object({
        path: v.string(),
        oldText: v.string(),
        newText: v.string(),
        replaceAll: v.optional(v.boolean()),
      }),
      async run({ path, oldText, newText, replaceAll }) {
        if (!oldText) throw new Error("oldText is empty. Quote the text to replace, or use writeFile.");
        const place = await writable(path, "follow");
        const bytes = await readBytes(place);
        if (!isUtf8(bytes)) throw new Error(`${path} is not UTF-8, so an edit would damage it.`);
        const { text, count } = replace(bytes.toString(), oldText, newText);
        if (count === 0)
          throw new Error(`oldText is not in ${path}. Read the file, and copy the text with its spaces.`);
        if (count > 1 && !replaceAll) {
          throw new Error(`oldText occurs ${count} times in ${path}. Add the lines around it, or set replaceAll.`);
        }
        await writeFile(place.absolute, text);
        return `Edited ${place.path}${count > 1 ? ` in ${count} places` : ""}.`;
      },
    }),
    defineTool({
      name: "moveFile",
      description: "Moves or renames a file.",
      input: v.object({ from: v.string(), to: v.string() }),
      async run({ from, to }) {
        const source = await writable(from, "keep");
        const target = await writable(to, "keep");
        requireFile(source);
        if (target.stats) throw new Error(`${to} already exists. Delete it first, or choose another name.`);
        await makeFolders(target);
        await rename(source.absolute, target.absolute);
        return `Moved ${source.path} to ${target.path}.`;
      },
    }),
    defineTool({
      name: "deleteFile",
      description: "Deletes a file.",
      input: v.object({ path: v.string() }),
      async run({ path }) {
        const place = await writable(path, "keep");
        if (!place.stats?.isSymbolicLink()) requireFile(place);
        await unlink(place.absolute);
        return `Deleted ${place.path}.`;
      },
    }),
  ];
}

async function makeFolders({ absolute, asked }: Place): Promise<void> {
  await mkdir(dirname(absolute), { recursive: true }).catch(({ code }) => {
    throw new Error(`The folder for ${asked} cannot be made (${code}). Check that no file has its name.`);
  });
}

/** Either kind of line end matches the other, and the new text takes the kind of the line that it goes into. */
function replace(before: string, oldText: string, newText: string): { text: string; count: number } {
  const pattern = new RegExp(oldText.split(/\r?\n/).map(RegExp.escape).join("\\r?\\n"), "g");
  let count = 0;
  const text = before.replace(pattern, (_, at: number) => {
    count++;
    const next = before.indexOf("\n", at);
    const end = next < 0 ? before.lastIndexOf("\n") : next;
    return newText.replace(/\r?\n/g, before[end - 1] === "\r" ? "\r\n" : "\n");
  });
  return { text, count };
}
