/** The files of `problems/`, each with its data and the files that it uses. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { usedPaths } from "../page/statements.ts";
import { type Example, newWorkspace, withoutExtension } from "../page/workspace.ts";
import { PROBLEMS } from "./paths.ts";

const PLAINEST = ["queens.q", "twon.q"];

function read(path: string): string {
  return readFileSync(join(PROBLEMS, path), "utf8");
}

function usedFiles(path: string): { name: string; text: string }[] {
  return usedPaths(read(path)).flatMap((name) => {
    const used = join(dirname(path), name);
    return [{ name, text: read(used) }, ...usedFiles(used)];
  });
}

/** The first paragraph of the opening comment, without its credit. */
function summary(text: string): string {
  const paragraph = /^([#|] \S.*\n)+/.exec(text)?.[0] ?? "";
  return paragraph
    .replace(/^. /gm, "")
    .replace(/Source:.*/s, "")
    .replace(/\s+/g, " ")
    .replaceAll("`", "")
    .trim();
}

/** The title is the file's name, unless the summary opens with up to three words and a colon. */
function caption(path: string, summary: string): { title: string; summary: string } {
  // A letter that stands alone, such as n, is a variable.
  const capital = (words: string) => words.replace(/^(a|[a-z](?=[a-z]))/, (it) => it.toUpperCase());
  const name = withoutExtension(basename(path)).replaceAll("-", " ");
  const [, title = name, rest = summary] =
    /^((?:[^:., ]+ ){0,2}[^:., ]+): (.*)/.exec(summary) ?? [];
  return { title: capital(title), summary: capital(rest) };
}

export function dataPath(path: string): string | undefined {
  const data = `${withoutExtension(path)}.txt`;
  return existsSync(join(PROBLEMS, data)) ? data : undefined;
}

/** Those at the top of the folder come first, and of them the plainest. */
export function readExamples(): Example[] {
  const all = readdirSync(PROBLEMS, { recursive: true, encoding: "utf8" });
  const paths = all.filter((path) => /\.(q|dlx)$/.test(path)).sort();
  const rank = (path: string) => (PLAINEST.includes(path) ? 0 : path.includes("/") ? 2 : 1);
  paths.sort((a, b) => rank(a) - rank(b));
  return paths.map((path) => {
    const [text, data] = [read(path), dataPath(path)];
    const workspace = newWorkspace(basename(path), text, data && read(data));
    workspace.files = usedFiles(path);
    return { path, ...caption(path, summary(text)), picture: null, workspace };
  });
}
