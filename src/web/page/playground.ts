/** The loop at the heart of the page: the text changes, it is read, and the question is answered. */

import { AnswerView } from "./answer.ts";
import { BoardView } from "./board.ts";
import { button, byId, element, withCode } from "./dom.ts";
import { Editor } from "./editor.ts";
import { Diagram, Tools } from "./hints.ts";
import { Parameters } from "./parameters.ts";
import type { Case, Cell, Diagnostic, Reading } from "./protocol.ts";
import { Reader } from "./reader.ts";
import { Run, statedQuestion } from "./run.ts";
import { Session } from "./session.ts";
import { Solver } from "./solver.ts";
import { cellName, kindName, listedCells, toggleCell } from "./statements.ts";
import { grouped } from "./wording.ts";
import { isDlx, type Question, type Workspace } from "./workspace.ts";

const TYPING_PAUSE_MS = 200;
const MOST_GROUPS = 100;

export class Playground {
  readonly session = new Session(() => this.load());
  readonly editor = new Editor({
    edited: (file, text) => this.edited(file, text),
    pointedAt: (piece) => this.diagram.show(this.workspace, piece),
  });
  readonly board = new BoardView({
    pointedAt: (cell) => this.pointAt(cell),
    pressed: (cell) => this.press(cell),
  });
  private readonly answer = new AnswerView(
    this.board,
    (line) => this.editor.reveal(this.workspace.name, [line, 0]),
    () => this.describeCell(),
  );
  private readonly parameters = new Parameters(
    () => this.workspace.text,
    (changes) => this.editor.change(changes),
  );
  private readonly tools = new Tools(this.board);
  private readonly diagram = new Diagram();
  private readonly reader = new Reader();
  private readonly solver = new Solver();
  /** The case as it was last read, unless the text had an error. */
  private case: Case | undefined;
  /** The goal that the text last stated. */
  private goal: string | undefined;
  private run: Run | undefined;
  private pause: number | undefined;

  get workspace(): Workspace {
    return this.session.workspace;
  }

  /** Shows the session's workspace from the start. */
  load(): void {
    const { name, question, seed } = this.workspace;
    document.title = `${name} · qsolve playground`;
    byId<HTMLSelectElement>("format").value = isDlx(name) ? "dlx" : "q";
    byId<HTMLInputElement>("seed").value = String(seed);
    this.case = this.goal = undefined;
    for (const input of byId("questions").querySelectorAll("input")) {
      [input.checked, input.disabled] = [input.value === question, false];
    }
    for (const id of ["cases", "sampling", "grouping"]) byId(id).hidden = true;
    byId("diagnostics").replaceChildren();
    this.showGroups([]);
    this.editor.open(this.workspace);
    this.parameters.show([]);
    this.answer.clear();
    this.tools.show(null);
    this.diagram.show(this.workspace, undefined);
    this.read();
  }

  /** Changes what is asked, and answers that. */
  choose(choice: Partial<Pick<Workspace, "question" | "seed" | "case">>): void {
    Object.assign(this.workspace, choice);
    this.session.saveChoice();
    this.read();
  }

  runOrStop(): void {
    if (this.answer.offersStop) this.stop();
    else this.read(false);
  }

  stop(): void {
    this.reader.stop();
    this.run?.stop("visitor");
  }

  private edited(file: number, text: string): void {
    const { workspace } = this;
    const used = workspace.files[file - 2];
    if (used) used.text = text;
    else workspace[file === 0 ? "text" : "data"] = text;
    this.session.saveEdit();
    this.abandon();
    this.pause = window.setTimeout(() => this.read(), TYPING_PAUSE_MS);
  }

  private abandon(): void {
    clearTimeout(this.pause);
    this.reader.cancel();
    this.solver.cancel();
    this.run = undefined;
    this.answer.expire();
  }

  /** Reads the text, and then solves it. */
  async read(isAutomatic = true): Promise<void> {
    this.abandon();
    const problem = structuredClone(this.workspace);
    const reading = await this.reader.read(problem, isAutomatic, () => this.answer.wait());
    if (!reading) return;
    this.case = reading.case ?? undefined;
    this.showReading(reading);
    if (!reading.case) {
      const error = reading.diagnostics.find(({ severity }) => severity === "error");
      const detail = error ? [error.message, ...error.help].join("\n") : "The data holds no case.";
      this.answer.refuse({ headline: "No answer", detail });
      return;
    }
    const question = this.question(reading.case);
    const group = byId<HTMLSelectElement>("group").value || null;
    problem.case = this.workspace.case;
    this.run = new Run(this.solver, problem, reading.case, question, group, () =>
      this.answer.update(),
    );
    this.answer.follow(this.run);
    await this.run.start(isAutomatic);
  }

  /** The visitor's question, unless the text has since been given another goal. */
  private question(stated: Case): Question {
    const { workspace } = this;
    const isNewGoal = this.goal !== undefined && this.goal !== stated.goal;
    if (isNewGoal || (workspace.question === "optimise" && !stated.hasObjective)) {
      workspace.question = null;
      this.session.saveChoice();
    }
    this.goal = stated.goal;
    const question = workspace.question ?? statedQuestion(stated);
    for (const input of byId("questions").querySelectorAll("input")) {
      input.checked = input.value === question;
      input.disabled = input.value === "optimise" && !stated.hasObjective;
    }
    byId("sampling").hidden = question !== "sample";
    byId("grouping").hidden = question !== "heatmap" || (stated.board?.kinds.length ?? 0) < 2;
    return question;
  }

  private showReading({ diagnostics, model, cases, case: stated }: Reading): void {
    const { editor, workspace } = this;
    editor.underline(diagnostics);
    byId("diagnostics").replaceChildren(...diagnostics.flatMap((it) => this.listItem(it)));
    if (model) {
      editor.setPieces(model.pieces);
      editor.offerData(model.takesData);
      this.parameters.show(model.parameters);
      this.diagram.show(workspace, editor.pieceAtCaret());
    }
    if (cases > 0) {
      workspace.case = Math.min(workspace.case, cases - 1);
      byId("cases").hidden = cases === 1;
      Object.assign(byId("case"), { max: cases, value: workspace.case + 1 });
      byId("case-count").textContent = `of ${grouped(String(cases))}`;
    }
    if (!stated) return;
    const { board } = stated;
    this.tools.show(board);
    this.showGroups(board?.kinds.slice(0, MOST_GROUPS).map(kindName) ?? []);
    this.board.mark("listed", board?.picture ? listedCells(workspace.text, board) : []);
    this.pointAt(this.board.cursor);
  }

  private showGroups(names: string[]): void {
    const select = byId<HTMLSelectElement>("group");
    const options = names.map((name) => new Option(name, name, false, name === select.value));
    select.replaceChildren(new Option("all pieces", ""), ...options);
  }

  private listItem({ severity, message, help, place }: Diagnostic): HTMLElement[] {
    // An error with no place in the text is shown where the answer would be.
    if (!place && severity === "error") return [];
    const item = element("li", { className: severity });
    if (place) {
      const file = place.file === this.workspace.name ? "Line" : `${place.file}, line`;
      const reveal = () => this.editor.reveal(place.file, place.from);
      item.append(button(`${file} ${place.from[0]}`, reveal, "link"), " ");
    }
    item.append(...withCode(message), ...help.map((line) => element("p", {}, ...withCode(line))));
    return [item];
  }

  private pointAt(cell: Cell | undefined): void {
    this.describeCell();
    this.tools.showAttacks(this.workspace, this.case && cell);
  }

  /** Names the cell under the cursor, for a screen reader too. */
  private describeCell(): void {
    const [cell, board, answer] = [this.board.cursor, this.case?.board, this.run?.answer];
    const heat = cell && answer?.heat?.[cell[0] - 1]?.[cell[1] - 1];
    const share = heat ? `: ${grouped(heat)} of ${grouped(answer?.count ?? "")}` : "";
    byId("cell").textContent = cell && board ? cellName(cell, board) + share : "";
  }

  private press(cell: Cell): void {
    const board = this.case?.board;
    if (!board) return;
    this.editor.change(toggleCell(this.workspace.text, board, this.tools.verb, cell));
    this.read();
  }
}
