/** The few statements of a `.q` text that the page rewrites, for a click or for a field. */

import type { Board, Cell, Kind } from "./protocol.ts";

export interface Change {
  from: number;
  to: number;
  insert: string;
}

interface Statement {
  from: number;
  /** Where its last token ends, before any comment. */
  to: number;
  text: string;
}

const TOKENS = /#.*|"[^"\n]*"|\n|[\p{L}\p{N}_]+|\S/gu;
const CONTINUES = /^([,=+\-*/%^<>]|and|or|not)$/i;

/** A statement ends with its line, unless a bracket is open or the line ends in an operator. */
export function statements(text: string): Statement[] {
  const found: Statement[] = [];
  const tokens = new RegExp(TOKENS);
  let [from, to, depth, last] = [-1, 0, 0, ""];
  const finish = () => {
    if (from >= 0) found.push({ from, to, text: text.slice(from, to) });
    from = -1;
  };
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === "\n" && depth <= 0 && !CONTINUES.test(last)) finish();
    if (token === "\n" || token.startsWith("#")) continue;
    if (from < 0) [from, depth] = [match.index, 0];
    if (token === "{" && !/^input\b/i.test(text.slice(from, from + 6))) {
      // In a picture or a table, `#` is a cell and brackets need not pair.
      tokens.lastIndex = text.indexOf("}", match.index) + 1 || text.length;
    } else if ("([{".includes(token)) depth += 1;
    else if (")]}".includes(token)) depth -= 1;
    [to, last] = [tokens.lastIndex, token];
  }
  finish();
  return found;
}

/** Each `let`, with the place of its expression. */
export function lets(text: string): { name: string; value: string; from: number; to: number }[] {
  return statements(text).flatMap(({ from, to, text: statement }) => {
    const [head, name] = /^let\s+([\p{L}\p{M}\p{N}_]+)\s*=\s*/iu.exec(statement) ?? [];
    if (!head || !name) return [];
    return { name, value: statement.slice(head.length), from: from + head.length, to };
  });
}

/** The paths that a text names in its `use` statements. */
export function usedPaths(text: string): string[] {
  return statements(text).flatMap(({ text }) => /^use\s*"([^"]*)"/i.exec(text)?.[1] ?? []);
}

/** How a statement names a kind: `queen`, `black queen` or `stone of colour 3`. */
export function kindName({ piece, colour }: Kind): string {
  if (colour === null) return piece;
  return typeof colour === "string" ? `${colour} ${piece}` : `${piece} of colour ${colour}`;
}

const FILES = "abcdefghijklmnopqrstuvwxyz";

export function cellName([row, col]: Cell, { rows, cols }: Board): string {
  return cols <= FILES.length ? `${FILES[col - 1]}${rows + 1 - row}` : `(${row}, ${col})`;
}

const CELL = /([a-z])(\d+)|\(\s*(\d+)\s*,\s*(\d+)\s*\)/gi;

/** A `block at …` or `fix … at …` that only lists cells, so that a click can add or remove one. */
interface CellList extends Statement {
  /** What stands before `at`. */
  verb: string;
  cells: { cell: Cell; name: string }[];
}

function cellLists(all: Statement[], { rows }: Board): CellList[] {
  return all.flatMap((statement) => {
    const at = /^(block|fix)\s/i.test(statement.text) && /\sat\b/i.exec(statement.text);
    if (!at) return [];
    const list = statement.text.slice(at.index + at[0].length);
    if (/[^\s,]/.test(list.replace(CELL, ""))) return [];
    const cells = [...list.matchAll(CELL)].map(([name, file, rank, row, col]) => {
      const cell: Cell = file
        ? [rows + 1 - Number(rank), FILES.indexOf(file.toLowerCase()) + 1]
        : [Number(row), Number(col)];
      return { cell, name };
    });
    const verb = statement.text.slice(0, at.index).trim().split(/\s+/).join(" ");
    return { ...statement, verb, cells };
  });
}

/** The cells that a click can free again. */
export function listedCells(text: string, board: Board): Cell[] {
  return cellLists(statements(text), board).flatMap(({ cells }) => cells.map(({ cell }) => cell));
}

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

function rewrite(text: string, { from, to, verb }: CellList, names: string[]): Change {
  if (names.length > 0) return { from, to, insert: `${verb} at ${names.join(", ")}` };
  const isWholeLine = text[from - 1] === "\n" && lineEnd(text, to) === to;
  return { from: isWholeLine ? from - 1 : from, to, insert: "" };
}

/**
 * Lists a cell under `verb`, such as `block` or `fix queen`, and under no other. If it is listed
 * there already, it is taken out.
 */
export function toggleCell(text: string, board: Board, verb: string, cell: Cell): Change[] {
  const all = statements(text);
  const lists = cellLists(all, board);
  const isOther = (listed: { cell: Cell }) => String(listed.cell) !== String(cell);
  const alike = lists.filter((list) => list.verb.toLowerCase() === verb.toLowerCase());
  const changes = lists
    .filter((list) => !list.cells.every(isOther))
    .map((list) =>
      rewrite(
        text,
        list,
        list.cells.filter(isOther).map(({ name }) => name),
      ),
    );
  if (!alike.every((list) => list.cells.every(isOther))) return changes;

  const name = cellName(cell, board);
  const last = alike.at(-1);
  if (last) return [...changes, { from: last.to, to: last.to, insert: `, ${name}` }];
  // After the last rule, every name that the new statement needs has been defined.
  const rule = all.findLast(({ text }) => !/^(count|find|m..imi[sz]e|print|data)\b/i.test(text));
  const end = lineEnd(text, rule?.to ?? text.length);
  return [...changes, { from: end, to: end, insert: `\n${verb} at ${name}` }];
}
