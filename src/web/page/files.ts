/** Files that a visitor picks or drops, and what they make of the workspace. */

import { failure, Solver } from "./solver.ts";
import { usedPaths } from "./statements.ts";
import { MOST_FILES, newWorkspace, type Workspace } from "./workspace.ts";

const LARGEST_FILE_MB = 4;

/** The library decodes, so that a file reads here as it does for the command. */
const decoder = new Solver();

async function readFile(file: File): Promise<{ name: string; text: string }> {
  const { name } = file;
  if (file.size > LARGEST_FILE_MB << 20) {
    const limit = `${LARGEST_FILE_MB} MB`;
    throw failure(`\`${name}\` is larger than the playground's ${limit}. Use the qsolve command.`);
  }
  const buffer = await file.arrayBuffer().catch(() => {
    throw failure(`\`${name}\` cannot be read.`);
  });
  return { name, text: await decoder.ask("decode", { name, bytes: [...new Uint8Array(buffer)] }) };
}

/**
 * A `.q` file that another one uses joins the problem. Any other `.q` or `.dlx` file is a new
 * problem, and any other file is data.
 */
export async function withFiles(current: Workspace, picked: File[]): Promise<Workspace> {
  if (picked.length > MOST_FILES) throw failure(`Open at most ${MOST_FILES} files at once.`);
  const files = [];
  for (const file of picked) files.push(await readFile(file));
  const sources = files.filter(({ name }) => /\.(q|dlx)$/i.test(name));
  const data = files.filter((file) => !sources.includes(file));
  const paths = [current, ...current.files, ...sources].flatMap(({ text }) => usedPaths(text));
  const isUsed = ({ name }: { name: string }) =>
    paths.some((path) => path.split("/").at(-1) === name);
  const [problem, ...others] = sources.filter((file) => !isUsed(file));
  if (others.length > 0 || data.length > 1) {
    throw failure("Open one problem at a time, with one file of data and the files that it uses.");
  }
  const workspace = problem ? newWorkspace(problem.name, problem.text) : structuredClone(current);
  const used = sources.filter(isUsed);
  const kept = workspace.files.filter(({ name }) => used.every((file) => file.name !== name));
  workspace.files = [...kept, ...used];
  if (workspace.files.length > MOST_FILES) throw failure(`A problem can use ${MOST_FILES} files.`);
  if (data[0]) [workspace.data, workspace.case] = [data[0].text, 0];
  return workspace;
}
