/** The module against the command, which must have been built as `target/debug/qsolve`. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import type { Problem } from "../page/protocol.ts";
import { newWorkspace } from "../page/workspace.ts";
import { dataPath, readExamples } from "../tools/examples.ts";
import { ask } from "../tools/module.ts";
import { PROBLEMS, ROOT } from "../tools/paths.ts";

const COMMAND = process.env.QSOLVE ?? join(ROOT, "target/debug/qsolve");

function command(args: string[], input = ""): string {
  const options = { cwd: PROBLEMS, input, encoding: "utf8", maxBuffer: 1 << 28 } as const;
  const { stdout, stderr, error } = spawnSync(COMMAND, args, options);
  assert.ok(stdout, `qsolve ${args.join(" ")} printed nothing: ${error ?? stderr}`);
  return stdout;
}

/** The number that the page shows for the file's own goal, which is what `-q` prints. */
function headline(problem: Problem): string | null {
  const { goal, most } = ask("read", { problem }).reply.case ?? assert.fail("there is no case");
  if (goal === "optimum") return ask("optimise", { problem }).reply.optimum;
  if (goal === "count" || goal === "distinct") return ask("count", { problem }).reply.count;
  return ask("list", { problem, most: most ?? 100_000 }).reply.count;
}

for (const { path, workspace: problem } of readExamples()) {
  const files = [path, dataPath(path) ?? []].flat();
  test(`${path} has the command's answer`, () => {
    const { cases, case: first } = ask("read", { problem }).reply;
    const answers = Array.from({ length: cases }, (_, at) => headline({ ...problem, case: at }));
    assert.deepEqual(
      answers,
      command([...files, "-q"])
        .trim()
        .split("\n"),
    );
    // These two goals leave it open which solution is printed.
    if (first?.goal === "find" || first?.goal === "optimum") return;
    assert.equal(ask("output", { problem }).text, command(files));
  });
}

const VIEWED = ["queens.q", "twon.q", "counting/kings.q", "tilings/dominoes.q", "boards/walls.q"];

for (const { path, workspace: problem } of readExamples().filter((it) =>
  VIEWED.includes(it.path),
)) {
  test(`${path} has the command's samples and heat map`, () => {
    const json = (...flags: string[]) => JSON.parse(command([path, "--format=json", ...flags]));
    for (const seed of [1, 2 ** 32 - 1]) {
      const { solutions } = ask("sample", { problem, most: 10, seed });
      const drawn = solutions.map(({ json }) => JSON.parse(json));
      assert.equal(drawn.length, 10);
      assert.deepEqual(drawn, json("--sample=10", `--seed=${seed}`).solutions);
    }
    assert.deepEqual(
      ask("heatmap", { problem, group: null }).reply.heat,
      json("--heatmap").heatmap,
    );
  });
}

test("the vector kernel counts boards with holes as dancing links does", () => {
  const pieces = ["n queens", "n - 1 queens", "n - 2 amazons", "n empresses"];
  for (let round = 0; round < 24; round++) {
    const text = `let n = ${9 + (round % 3)}
board n
block where (row * row * ${round + 3} + col * 7 + row * col) % 11 < 3
place ${pieces[round % pieces.length]}`;
    const { count } = ask("count", { problem: newWorkspace("holes.q", text) }).reply;
    assert.equal(`${count}\n`, command(["-", "--from=q", "--strategy=links"], text), text);
  }
  const queens = newWorkspace("queens.q", "board 14\nplace 14 queens");
  assert.equal(ask("count", { problem: queens }).reply.count, "365596");
});
