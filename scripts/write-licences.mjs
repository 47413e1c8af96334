import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes the licence of each package that has code in the bundles. `metafiles` are esbuild's. */
export function writeLicences(file, metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs)),
  );
  const folders = inputs.flatMap(([path, { bytesInOutput }]) =>
    bytesInOutput > 0 ? (/^[^:]*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []) : [],
  );
  const packages = [...new Set(folders)].map(licenceIn).sort((a, b) => (a.title < b.title ? -1 : 1));
  const titlesByText = new Map();
  for (const { title, text } of packages) titlesByText.set(text, new Set(titlesByText.get(text)).add(title));
  const sections = [...titlesByText].map(([text, titles]) => `${[...titles].join("\n")}\n\n${text}\n`);
  writeFileSync(file, ["This folder holds code from the packages below.\n", ...sections].join(`\n${"=".repeat(80)}\n`));
}

function licenceIn(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)\b/i.test(file));
  if (!license && files.length === 0) throw new Error(`${name} has no licence, so it cannot be bundled.`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r", "").trim());
  const stated = `The package has no licence file. It states ${license}${author ? `, by ${author.name ?? author}` : ""}.`;
  return { title: `${name} ${version} (${license ?? "see below"})`, text: texts.join("\n\n") || stated };
}
