/** All that a visitor is working on. It is what a draft stores and a link holds. */

import type { Problem } from "./protocol.ts";

export const QUESTIONS = [
  "board",
  "count",
  "find",
  "optimise",
  "unique",
  "sample",
  "heatmap",
  "forced",
  "output",
] as const;

export type Question = (typeof QUESTIONS)[number];

export interface Workspace extends Problem {
  /** Without one, the page answers the goal that the text states. */
  question: Question | null;
  seed: number;
}

export interface Example {
  /** Within `problems/`. */
  path: string;
  title: string;
  summary: string;
  /** The address of its picture. */
  picture: string | null;
  workspace: Workspace;
}

export const MOST_FILES = 16;
const LONGEST_NAME = 255;
export const LARGEST_SEED = 2 ** 32 - 1;

export function newWorkspace(name: string, text: string, data = ""): Workspace {
  return { name, text, data, files: [], case: 0, question: null, seed: 1 };
}

export function isDlx(name: string): boolean {
  return name.toLowerCase().endsWith(".dlx");
}

export function withoutExtension(name: string): string {
  return name.replace(/\.(q|dlx)$/i, "");
}

function fields(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? { ...value } : {};
}

function isFile(value: unknown): value is { name: string; text: string } {
  const { name, text } = fields(value);
  return typeof name === "string" && name.length <= LONGEST_NAME && typeof text === "string";
}

function isIndex(value: unknown): value is number {
  return Number.isInteger(value) && Number(value) >= 0 && Number(value) <= LARGEST_SEED;
}

/** Checks what came from a link or from storage. */
export function asWorkspace(value: unknown): Workspace | undefined {
  const { data, files, case: index, question, seed } = fields(value);
  const isSound =
    isFile(value) &&
    /\.(q|dlx)$/i.test(value.name) &&
    typeof data === "string" &&
    Array.isArray(files) &&
    files.length <= MOST_FILES &&
    files.every(isFile) &&
    isIndex(index) &&
    isIndex(seed);
  if (!isSound) return undefined;
  return {
    ...newWorkspace(value.name, value.text, data),
    files: files.map(({ name, text }) => ({ name, text })),
    case: index,
    question: QUESTIONS.find((known) => known === question) ?? null,
    seed,
  };
}
