/** How clicks and fields rewrite a text. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { ChangeSet, Text } from "@codemirror/state";
import type { Cell } from "../page/protocol.ts";
import { lets, toggleCell } from "../page/statements.ts";

function clicked(text: string, verb: string, cell: Cell, cols = 8): string {
  const changes = toggleCell(text, { rows: 8, cols, kinds: [], picture: null }, verb, cell);
  return ChangeSet.of(changes, text.length)
    .apply(Text.of(text.split("\n")))
    .toString();
}

test("a new statement follows the last rule, however that is written", () => {
  const rules = [
    "place 8 queens  # all",
    "require 1 stone per row,\n  # and\n  col",
    "require 1 stone where (row == 1\n  or col == 1)",
    "block where row == 1 or\n  col == 1",
    "board {\n  . # (\n  count . .\n}",
    'input repeat { n, # }\n  g[n] of "#{"\n}',
  ];
  for (const rule of rules) {
    const rest = "\ncount\n\ndata {\n  1\n}\n";
    assert.equal(clicked(rule + rest, "block", [8, 1]), `${rule}\nblock at a1${rest}`);
  }
  assert.equal(clicked("place 1 king", "block", [2, 27], 30), "place 1 king\nblock at (2, 27)");
});

test("a cell joins a list, leaves it, or moves to another", () => {
  const text = "board 8\nBlock at (1, 1), B2 # holes\nfix white queen at c3\ncount";
  assert.equal(clicked(text, "block", [8, 8]), text.replace("B2", "B2, h1"));
  assert.equal(clicked(text, "block", [1, 1]), text.replace("Block at (1, 1),", "Block at"));
  assert.equal(
    clicked(text, "fix white queen", [6, 3]),
    text.replace("\nfix white queen at c3", ""),
  );
  assert.equal(
    clicked(text, "fix black queen", [6, 3]),
    text.replace("fix white queen", "fix black queen"),
  );
});

test("a statement that computes its cells is left alone", () => {
  for (const text of [
    "block at (i, i) for i in 1..8",
    "block at (1, 1), (n, n)",
    "block where a1",
  ]) {
    assert.equal(clicked(text, "block", [1, 1]), `${text}\nblock at a8`);
  }
});

test("a let is found with its whole expression, and not in a comment or a table", () => {
  const text = "# let a = 1\nLET größe = 2 *\n  3 # six\ngrid g {\nlet b = 2\n}\nlet c=-4";
  const found = lets(text).map(({ name, from, to }) => [name, text.slice(from, to)]);
  assert.deepEqual(found, [
    ["größe", "2 *\n  3"],
    ["c", "-4"],
  ]);
});
