/** What a click on a cell does, and what pieces attack. */

import type { BoardView } from "./board.ts";
import { byId, choice } from "./dom.ts";
import type { Board, Cell, Problem } from "./protocol.ts";
import { Solver, unlessFailed } from "./solver.ts";
import { kindName } from "./statements.ts";

const MOST_KINDS = 100;
const LONGEST_DIAGRAM = 20_000;

export class Tools {
  private readonly solver = new Solver();
  private names: string[] = [];

  constructor(private readonly view: BoardView) {}

  show(board: Board | null): void {
    byId("tools").hidden = !board?.picture;
    const kinds = board?.kinds.slice(0, MOST_KINDS) ?? [];
    const names = kinds.map(kindName);
    if (String(names) === String(this.names)) return;
    this.names = names;
    const isOnePiece = kinds.every(({ piece }) => piece === kinds[0]?.piece);
    const fixes = kinds.map((kind, index) => {
      const isDigit = isOnePiece && typeof kind.colour === "number";
      return choice("tool", String(index), `Fix ${isDigit ? kind.colour : kindName(kind)}`);
    });
    const block = choice("tool", "block", "Block");
    (block.control as HTMLInputElement).checked = true;
    byId("tool-choices").replaceChildren(block, ...fixes);
  }

  /** The kind that a click fixes. Without one, a click blocks. */
  private get kind(): number | undefined {
    const value = byId("tools").querySelector<HTMLInputElement>(":checked")?.value ?? "block";
    return value === "block" ? undefined : Number(value);
  }

  /** The start of the statement that a click writes. */
  get verb(): string {
    return this.kind === undefined ? "block" : `fix ${this.names[this.kind]}`;
  }

  /** Marks what the chosen kind would attack from a cell. */
  async showAttacks(problem: Problem, cell: Cell | undefined): Promise<void> {
    const { kind } = this;
    this.solver.cancel();
    this.view.mark("attacked", []);
    if (!cell || kind === undefined) return;
    const cells = await unlessFailed(this.solver.ask("attacks", { problem, kind, cell }));
    if (cells) this.view.mark("attacked", cells);
  }
}

/** Shows the moves of the piece at the editor's caret. */
export class Diagram {
  private readonly solver = new Solver();

  async show(problem: Problem, piece: string | undefined): Promise<void> {
    if (piece === undefined) {
      this.solver.cancel();
      byId("diagram").hidden = true;
      return;
    }
    const diagram = await unlessFailed(this.solver.ask("diagram", { problem, piece }));
    if (diagram === undefined) return;
    byId("diagram").hidden = diagram === null;
    byId("diagram").textContent = diagram?.slice(0, LONGEST_DIAGRAM).trimEnd() ?? "";
  }
}
