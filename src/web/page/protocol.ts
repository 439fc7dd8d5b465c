/** What the page and the module say to each other. The Rust half is in the folder above. */

/** The name by which errors call the data. */
export const DATA_NAME = "data";

export interface Problem {
  /** Ends in `.q` or `.dlx`. */
  name: string;
  text: string;
  data: string;
  /** What `use` can read. */
  files: { name: string; text: string }[];
  /** Which case of the data is meant, from 0. */
  case: number;
}

/** A row and a column, from 1. */
export type Cell = [row: number, col: number];

/** A line from 1, and a column in UTF-16 units from 0. */
export type Position = [line: number, column: number];

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  /** The notes, and then the hint. */
  help: string[];
  place: { file: string; from: Position; to: Position } | null;
}

export interface Kind {
  piece: string;
  /** A name, or a number from 1. */
  colour: string | number | null;
}

export interface Board {
  rows: number;
  cols: number;
  kinds: Kind[];
  /** In SVG, unless the board is too large to draw. */
  picture: string | null;
}

export interface Case {
  /** The goal that the file states. */
  goal: "count" | "distinct" | "find" | "first" | "all" | "optimum";
  /** How many solutions that goal asks for, if it names a number. */
  most: number | null;
  hasObjective: boolean;
  modulus: string | null;
  /** An exact-cover problem has none. */
  board: Board | null;
}

/** As much as could be understood before the first error. */
export interface Reading {
  diagnostics: Diagnostic[];
  model: { parameters: string[]; pieces: string[]; takesData: boolean } | null;
  cases: number;
  case: Case | null;
}

/** A solution, a heat map or the forced cells. */
export interface Figure {
  picture: string | null;
  /** Stands in for the picture where there is none. */
  text: string;
}

export interface Solution extends Figure {
  /** What `--format json` gives for it. */
  json: string;
}

/** Numbers that can pass 2^53 are decimal strings. */
export interface Progress {
  share: number;
  atLeast: string;
  best: string | null;
}

/** A run that was stopped leaves unknown things null. */
export interface Answer {
  hasSolution: boolean | null;
  count: string | null;
  optimum: string | null;
  /** For `count by`: each total with its count. */
  totals: [total: string, count: string][] | null;
  whyImpossible: string | null;
  figure?: Figure;
  /** For a heat map: the number of solutions in which each cell holds a piece. */
  heat?: string[][];
}

/** Statements that cannot hold together. There are none if that is not quickly found. */
export type Conflict = { line: number; text: string }[];

/** For each request, its arguments and its reply. */
export interface Requests {
  decode: [{ name: string; bytes: number[] }, string];
  read: [{ problem: Problem }, Reading];
  attacks: [{ problem: Problem; kind: number; cell: Cell }, Cell[]];
  diagram: [{ problem: Problem; piece: string }, string | null];
  count: [{ problem: Problem }, Answer];
  list: [{ problem: Problem; most: number; seconds?: number }, Answer];
  optimise: [{ problem: Problem }, Answer];
  unique: [{ problem: Problem }, Answer];
  sample: [{ problem: Problem; most: number; seed: number }, Answer];
  heatmap: [{ problem: Problem; group: string | null }, Answer];
  forced: [{ problem: Problem }, Answer];
  output: [{ problem: Problem }, { isComplete: boolean }];
  conflict: [{ problem: Problem }, Conflict];
}

export type Ask = keyof Requests;
export type Arguments<A extends Ask> = Requests[A][0];
export type Reply<A extends Ask> = Requests[A][1];

/** What comes while a request is being answered. */
export type Update = { progress: Progress } | { solution: Solution } | { text: string };

/** Each of the others ends a request. After `panic` or `crash`, the module is of no more use. */
export type Message =
  Update | { reply: unknown } | { error: Diagnostic } | { panic: string } | { crash: string };
