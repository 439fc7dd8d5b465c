/** Shows a run: its words, its progress, and its solutions one at a time. */

import type { BoardView } from "./board.ts";
import { button, byId, element, withCode } from "./dom.ts";
import type { Cell, Conflict, Figure, Solution } from "./protocol.ts";
import type { Run } from "./run.ts";
import { describe, grouped, type Wording } from "./wording.ts";

const MOST_TOTALS = 500;
const MOST_CAUSES = 100;
/** The last answer stays for this long, so that a quick run replaces it without a flicker. */
const LINGER_MS = 200;

/** The cells of the pieces that are in only one of two solutions. */
function differences(solutions: Solution[]): Cell[] {
  type Piece = { row: number; col: number; cells?: Cell[] };
  const [first = [], second = []] = solutions.map(({ json }): Piece[] => JSON.parse(json));
  const lacking = (ours: Piece[], theirs: Piece[]) => {
    const known = new Set(theirs.map((piece) => JSON.stringify(piece)));
    return ours.filter((piece) => !known.has(JSON.stringify(piece)));
  };
  const pieces = [...lacking(first, second), ...lacking(second, first)];
  return pieces.flatMap(({ row, col, cells }) => cells ?? [[row, col]]);
}

function totalsTable(totals: [string, string][]): HTMLElement {
  const row = (tag: "th" | "td", cells: string[]) =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const rows = totals.slice(0, MOST_TOTALS).map((pair) => row("td", pair.map(grouped)));
  if (totals.length > MOST_TOTALS) rows.push(row("td", ["…", "Output has the rest."]));
  return element("table", {}, row("th", ["Total", "Solutions"]), ...rows);
}

export class AnswerView {
  /** Whether the button says Stop, and not Run. */
  offersStop = false;
  private run: Run | undefined;
  private index = 0;
  private shownAt = 0;
  private pending: number | undefined;
  /** What the reasons or the table were last drawn from. */
  private extra: unknown;

  constructor(
    private readonly board: BoardView,
    private readonly revealLine: (line: number) => void,
    private readonly drawn: () => void,
  ) {
    byId("previous").onclick = () => this.step(-1);
    byId("next").onclick = () => this.step(1);
  }

  /** Marks what is shown as out of date, until the next run has something to show. */
  expire(): void {
    this.run = undefined;
    byId("answer").dataset.state = "stale";
  }

  clear(): void {
    this.board.show(null, null);
    byId("text").hidden = true;
    this.showControls(undefined);
  }

  /** Says that the text is still being read. */
  wait(): void {
    this.showWords({ headline: "Reading the text…", detail: "" }, "stale");
    this.showControls(undefined, true);
  }

  follow(run: Run): void {
    [this.run, this.index, this.shownAt] = [run, 0, performance.now() + LINGER_MS];
    byId("answer").dataset.state = "stale";
  }

  /** Says why there is no run. The last picture stays, faded. */
  refuse(wording: Wording): void {
    this.run = undefined;
    this.showWords(wording, "failed");
    this.showControls(undefined);
  }

  /** Draws the run soon, however often it is called. */
  update(): void {
    const { run } = this;
    const isEarly = run?.isBusy && !run.answer;
    clearTimeout(this.pending);
    const wait = isEarly ? this.shownAt - performance.now() : 0;
    this.pending = window.setTimeout(() => this.draw(), wait);
  }

  private async step(by: number): Promise<void> {
    const { run } = this;
    if (!run) return;
    const wanted = this.index + by;
    if (wanted >= run.solutions.length && run.canFindMore && !run.isBusy) await run.findMore();
    if (run === this.run && run.solutions[wanted]) this.index = wanted;
    this.draw();
  }

  private draw(): void {
    const { run } = this;
    if (!run) return;
    const { answer, error, stated, solutions } = run;
    const isPartial = run.stoppedBy && !answer;
    const state = error ? "failed" : run.isBusy ? "running" : isPartial ? "partial" : "done";
    const failed = error && {
      headline: "No answer",
      detail: [error.message, ...error.help].join("\n"),
    };
    this.showWords(failed ?? describe(run), state);

    const output = { picture: null, text: run.output };
    const figure: Figure | undefined =
      run.question === "output" ? output : (answer?.figure ?? solutions[this.index]);
    this.board.show(figure ? figure.picture : (stated.board?.picture ?? null), stated.board);
    const isPair = run.question === "unique" && solutions.length === 2 && figure?.picture;
    this.board.mark("different", isPair ? differences(solutions) : []);
    const text = byId("text");
    text.hidden = this.board.shownPicture !== null;
    const shown = figure?.text ?? (stated.board ? "This board is too large to draw here." : "");
    if (text.textContent !== shown) text.textContent = shown;
    this.showControls(run);
    this.drawn();
  }

  private showWords({ headline, detail }: Wording, state: string): void {
    byId("answer").dataset.state = state;
    byId("words").ariaBusy = String(state === "running");
    byId("headline").textContent = headline;
    byId("headline").classList.toggle("long", headline.length > 32);
    byId("detail").replaceChildren(...withCode(detail));
  }

  private showControls(run: Run | undefined, isBusy = run?.isBusy ?? false): void {
    this.offersStop = isBusy;
    byId("run").textContent = isBusy ? "Stop" : "Run";
    const bar = byId<HTMLProgressElement>("progress");
    bar.hidden = !isBusy;
    if (run?.progress?.share && !run.answer) bar.value = run.progress.share;
    else bar.removeAttribute("value");
    byId("time").textContent = run?.answer ? `${run.seconds.toFixed(2)} s` : "";
    this.showExtra(run?.conflict, run?.answer?.totals);

    const found = run?.solutions.length ?? 0;
    byId("stepper").hidden = !run || found === 0 || (found === 1 && !run.canFindMore);
    if (!run) return;
    const { total } = run;
    const of = total && total.length <= 9 ? ` of ${grouped(total)}` : "";
    byId("position").textContent = `${this.index + 1}${of}`;
    // A button that is truly disabled would drop the keyboard's focus.
    byId("previous").ariaDisabled = String(this.index === 0);
    byId("next").ariaDisabled = String(this.index + 1 >= found && (run.isBusy || !run.canFindMore));
  }

  /** Draws only what is new, so that a table keeps its scrolling and a link its focus. */
  private showExtra(causes: Conflict | undefined, totals: [string, string][] | null = null): void {
    const extra = causes ?? totals;
    if (extra === this.extra) return;
    this.extra = extra;
    if (causes?.length) byId("extra").replaceChildren(...this.reasons(causes));
    else byId("extra").replaceChildren(...(totals?.length ? [totalsTable(totals)] : []));
  }

  private reasons(causes: Conflict): HTMLElement[] {
    const heading = causes.length === 1 ? "This cannot hold:" : "These cannot hold together:";
    const items = causes.slice(0, MOST_CAUSES).map(({ line, text }) => {
      const place = button(`Line ${line}`, () => this.revealLine(line), "link");
      return element("li", {}, place, " ", element("code", {}, text.slice(0, 200)));
    });
    if (causes.length > MOST_CAUSES) items.push(element("li", {}, "and more"));
    return [element("p", {}, heading), element("ul", {}, ...items)];
  }
}
