/** Writes the site, from the page's sources and the module that `src/web/build` has just made. */

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { type Example, newWorkspace } from "../page/workspace.ts";
import { readExamples } from "./examples.ts";
import { ask } from "./module.ts";
import { MODULE, PAGE, ROOT, SITE } from "./paths.ts";

/** An example that takes longer to solve is pictured unsolved. */
const PICTURE_SECONDS = 10;

function withPicture(example: Example): Example {
  const problem = example.workspace;
  const [solution] = ask("list", { problem, most: 1, seconds: PICTURE_SECONDS }).solutions;
  const svg = solution?.picture ?? ask("read", { problem }).reply.case?.board?.picture;
  if (!svg) return example;
  const picture = `gallery/${example.path.replaceAll("/", "-")}.svg`;
  writeFileSync(join(SITE, picture), svg);
  return { ...example, picture };
}

function keywords(): string[] {
  const grammar = readFileSync(join(ROOT, "grammar/q.pest"), "utf8");
  return [...new Set(grammar.match(/(?<=\^")[a-z]+(?=")/g))];
}

function builtInPieces(): string[] {
  const { model } = ask("read", { problem: newWorkspace("any.q", "board 1\nplace 1 king") }).reply;
  if (!model) throw new Error("the module cannot read the smallest problem");
  return model.pieces;
}

/** Each file's name has its hash, so that a browser never mixes two versions of the site. */
async function bundle(entry: string, options: BuildOptions = {}) {
  const { metafile } = await build({
    entryPoints: [entry],
    outdir: SITE,
    entryNames: "[name]-[hash]",
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    ...options,
    metafile: true,
  });
  const outputs = Object.keys(metafile.outputs).map((path) => basename(path));
  const output = (extension: string) => outputs.find((name) => name.endsWith(extension)) ?? "";
  return { output, inputs: Object.keys(metafile.inputs) };
}

function licences(inputs: string[]): string {
  const packages = inputs.flatMap(
    (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notice = (folder: string) =>
    `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(folder, "LICENSE"), "utf8")}`;
  return [...new Set(packages)].sort().map(notice).join("\n\n");
}

rmSync(SITE, { recursive: true, force: true });
mkdirSync(join(SITE, "gallery"), { recursive: true });

const module = (await bundle(MODULE, { loader: { ".wasm": "copy" } })).output(".wasm");
const constants = {
  MODULE_URL: module,
  WORKER_URL: (await bundle(join(PAGE, "worker.ts"))).output(".js"),
  KEYWORDS: keywords(),
  PIECES: builtInPieces(),
  EXAMPLES: readExamples().map(withPicture),
};
const define = Object.fromEntries(
  Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
);
const main = await bundle(join(PAGE, "main.ts"), { define });
const html = readFileSync(join(PAGE, "index.html"), "utf8")
  .replace("$MODULE", module)
  .replace("$STYLE", main.output(".css"))
  .replace("$SCRIPT", main.output(".js"));
writeFileSync(join(SITE, "index.html"), html);
writeFileSync(join(SITE, "licences.txt"), licences(main.inputs));
cpSync(join(PAGE, "icon.svg"), join(SITE, "icon.svg"));
