import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { files as shipped } from "../../../package.json";
import { Failure } from "../../core/failure.ts";
import { needWholeInstall } from "../whole-install.ts";
import { cronJob, type Deployment, secretTemplate } from "./manifests.ts";

const COPY = "forgeline-package";
/** It keeps the copy out of git, and marks the folder as one that may be replaced. */
const COPY_IGNORE = "# `forgeline package` replaces this folder.\n*\n";

interface Place {
  dir: string;
  packageDir: string;
  force: boolean;
}

/** Files that someone has edited are kept. The copy of Forgeline, from which the image is built, is always renewed. */
export function writePackage(deployment: Deployment, { dir, packageDir, force }: Place) {
  needWholeInstall(packageDir);
  const template = (name: string) => textAt(join(packageDir, "templates/container", name)) ?? "";
  const files = {
    ".gitignore": "secret.yaml\n",
    ".gitattributes": "entrypoint.sh eol=lf\n",
    ".dockerignore": `*\n!${COPY}\n!entrypoint.sh\n`,
    Dockerfile: template("Dockerfile"),
    "entrypoint.sh": template("entrypoint.sh"),
    "cronjob.yaml": cronJob(deployment),
    // Not a .yaml, or `kubectl apply -f` on the folder would empty the real Secret.
    "secret.yaml.example": secretTemplate(deployment),
  };

  renewCopy(packageDir, join(dir, COPY));
  const result = { written: [`${COPY}/`], kept: [] as string[] };
  for (const [name, text] of Object.entries(files)) {
    const path = join(dir, name);
    const old = textAt(path) ?? "";
    if (name.startsWith(".git")) {
      // These may hold the user's rules too.
      if (old.includes(text)) continue;
      writeFileSync(path, `${old.replace(/[^\n]$/, "$&\n")}${text}`);
    } else if (old === text) continue;
    else if (old === "" || force) writeFileSync(path, text);
    else {
      result.kept.push(name);
      continue;
    }
    result.written.push(name);
  }
  return result;
}

function renewCopy(packageDir: string, copy: string): void {
  if (relative(copy, packageDir) === "") return;
  if (existsSync(copy) && textAt(join(copy, ".gitignore")) !== COPY_IGNORE)
    throw new Failure(`${copy} is not a folder that Forgeline wrote. Move it away, or give another --out.`);
  rmSync(copy, { recursive: true, force: true });
  mkdirSync(copy, { recursive: true });
  writeFileSync(join(copy, ".gitignore"), COPY_IGNORE);
  for (const name of ["package.json", ...shipped])
    cpSync(join(packageDir, name), join(copy, name), { recursive: true });
}

function textAt(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : undefined;
}
