/** One question about one problem, and what is known of its answer so far. */

import type { Answer, Case, Conflict, Diagnostic, Progress, Solution, Update } from "./protocol.ts";
import { Cancelled, Failure, type Solver } from "./solver.ts";
import type { Question, Workspace } from "./workspace.ts";

/** A run that nobody asked for, as after an edit or from a link, ends after this long. */
export const AUTOMATIC_SECONDS = 10;
/** A count waits this long for a solution to draw while it runs. */
const PREVIEW_SECONDS = 0.25;
const SAMPLES = 10;
/** Pictures are large, so solutions come in batches of about this many cells. */
const CELLS_IN_BATCH = 4000;
const MOST_BATCHES = 64;

export function statedQuestion({ goal }: Case): Question {
  if (goal === "count" || goal === "distinct") return "count";
  return goal === "optimum" ? "optimise" : "find";
}

export class Run {
  /** Set once the question is answered. Work on its pictures or its reasons may go on. */
  answer: Answer | undefined;
  progress: Progress | undefined;
  error: Diagnostic | undefined;
  conflict: Conflict | undefined;
  stoppedBy: "visitor" | "clock" | undefined;
  isBusy = false;
  seconds = 0;
  readonly solutions: Solution[] = [];
  output = "";
  isOutputComplete = false;

  private readonly seen = new Set<string>();
  private readonly batch: number;
  /** Known once a list has come out shorter than was asked for. */
  private listedTotal: string | undefined;

  constructor(
    private readonly solver: Solver,
    readonly problem: Workspace,
    readonly stated: Case,
    readonly question: Question,
    readonly group: string | null,
    private readonly changed: () => void,
  ) {
    const cells = stated.board ? stated.board.rows * stated.board.cols : 1;
    this.batch = Math.min(Math.max(Math.floor(CELLS_IN_BATCH / cells), 2), 50);
  }

  get samples(): number {
    return Math.min(SAMPLES, this.batch);
  }

  /** How many solutions there are to step through, if that is known. */
  get total(): string | undefined {
    if (!["count", "find", "optimise"].includes(this.question)) return `${this.solutions.length}`;
    const isCounted = this.question === "count" && this.stated.modulus === null;
    return (isCounted && this.answer?.count) || this.listedTotal;
  }

  get canFindMore(): boolean {
    const found = this.solutions.length;
    return this.total !== String(found) && found < MOST_BATCHES * this.batch;
  }

  get isImpossible(): boolean {
    return this.answer?.hasSolution === false || this.listedTotal === "0";
  }

  start(isAutomatic: boolean): Promise<void> {
    return this.work(isAutomatic, async () => {
      const started = performance.now();
      await this.answerQuestion();
      this.seconds = (performance.now() - started) / 1000;
      this.changed();
      if (this.canFindMore && !this.isImpossible && !this.solutions[0]) await this.list(1);
      if (this.isImpossible && this.stated.board) {
        this.conflict = await this.solver.ask("conflict", { problem: this.problem });
      }
    });
  }

  findMore(): Promise<void> {
    const most = Math.max(this.batch, 4 * this.solutions.length);
    return this.work(false, async () => void (await this.list(most)));
  }

  stop(by: "visitor" | "clock"): void {
    if (!this.isBusy) return;
    this.stoppedBy = by;
    this.solver.cancel();
  }

  private async work(isAutomatic: boolean, steps: () => Promise<void>): Promise<void> {
    const limit = isAutomatic ? setTimeout(() => this.stop("clock"), AUTOMATIC_SECONDS * 1000) : 0;
    [this.isBusy, this.stoppedBy] = [true, undefined];
    this.changed();
    try {
      await steps();
    } catch (error) {
      if (error instanceof Failure) this.error = error.diagnostic;
      else if (!(error instanceof Cancelled)) throw error;
    } finally {
      clearTimeout(limit);
      this.isBusy = false;
      this.changed();
    }
  }

  private async answerQuestion(): Promise<void> {
    const { solver, problem, question, stated } = this;
    const take = (update: Update) => this.take(update);
    switch (question) {
      case "board":
        return;
      case "output":
        this.isOutputComplete = (await solver.ask(question, { problem }, take)).isComplete;
        return;
      case "find": {
        const most = stated.goal === "all" ? this.batch : Math.min(stated.most ?? 1, this.batch);
        this.answer = await this.list(most);
        return;
      }
      case "count":
        await this.list(1, PREVIEW_SECONDS);
        this.progress = undefined;
        this.answer = await solver.ask(question, { problem }, take);
        break;
      case "sample": {
        const request = { problem, most: this.samples, seed: problem.seed };
        this.answer = await solver.ask(question, request, take);
        break;
      }
      case "heatmap":
        this.answer = await solver.ask(question, { problem, group: this.group }, take);
        break;
      default:
        this.answer = await solver.ask(question, { problem }, take);
    }
  }

  private async list(most: number, seconds?: number): Promise<Answer> {
    const request = { problem: this.problem, most, ...(seconds && { seconds }) };
    const answer = await this.solver.ask("list", request, (update) => this.take(update));
    if (answer.count !== null && Number(answer.count) < most) this.listedTotal = answer.count;
    return answer;
  }

  private take(update: Update): void {
    if ("progress" in update) this.progress = update.progress;
    else if ("text" in update) this.output += update.text;
    // A longer list brings the earlier solutions again, but samples may truly repeat.
    else if (this.question === "sample" || !this.seen.has(update.solution.json)) {
      this.seen.add(update.solution.json);
      this.solutions.push(update.solution);
    }
    this.changed();
  }
}
