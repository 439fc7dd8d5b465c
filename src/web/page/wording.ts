/** Puts a run into words. An answer that is partial always says so. */

import { AUTOMATIC_SECONDS, type Run } from "./run.ts";

export interface Wording {
  headline: string;
  detail: string;
}

/** Digits in groups of three. `toLocaleString` would need a BigInt, which is slow to parse. */
export function grouped(digits: string): string {
  const [sign, rest] = digits.startsWith("-") ? ["−", digits.slice(1)] : ["", digits];
  const head = rest.length % 3 || 3;
  return sign + [rest.slice(0, head), ...(rest.slice(head).match(/.../g) ?? [])].join(",");
}

function solutions(count: string | number, { stated }: Run): string {
  const noun = `${stated.hasObjective ? "optimal " : ""}solution${String(count) === "1" ? "" : "s"}`;
  return `${grouped(String(count))} ${noun}`;
}

function unfinished(run: Run): Wording {
  const { progress, question, stated, stoppedBy } = run;
  const counts = question === "count" || question === "heatmap";
  let known = "";
  if (stated.hasObjective) known = progress?.best ? `Best so far: ${grouped(progress.best)}` : "";
  else if (counts && progress && progress.atLeast !== "0") {
    known = `At least ${solutions(progress.atLeast, run)}`;
  }
  const share = progress && progress.share >= 0.001 ? (progress.share * 100).toFixed(1) : "";
  const done = share && `About ${share}% of the work is done.`;
  if (!stoppedBy) return { headline: known || "Solving…", detail: done };
  const why =
    stoppedBy === "clock"
      ? `stopped after ${AUTOMATIC_SECONDS} seconds. Press Run to solve it with no limit.`
      : "stopped before the end.";
  return { headline: known || "No answer yet", detail: `Partial: ${why} ${done}` };
}

function counted(run: Run, count: string): Wording {
  const { goal, modulus } = run.stated;
  const detail = goal === "distinct" ? "Symmetric solutions count as one." : "";
  if (modulus === null) return { headline: solutions(count, run), detail };
  const remainder = `The number of solutions, modulo ${grouped(modulus)}.`;
  return { headline: grouped(count), detail: `${remainder} ${detail}` };
}

function answered(run: Run, count: string): Wording {
  const found = run.solutions.length;
  switch (run.question) {
    case "count":
      return counted(run, count);
    case "optimise":
      return {
        headline: `Optimum: ${grouped(run.answer?.optimum ?? "")}`,
        detail: "It is proved that no solution is better.",
      };
    case "unique":
      return found === 1
        ? { headline: "Unique", detail: `There is exactly ${solutions(1, run)}.` }
        : { headline: "Not unique", detail: "Here are two solutions, with their differences." };
    case "sample":
      return {
        headline: `${found} random samples`,
        detail: `Each solution is equally likely. The command draws the same with \`--sample=${found} --seed ${run.problem.seed}\`.`,
      };
    case "heatmap": {
      const part = run.stated.board ? "cell" : "option";
      return { headline: solutions(count, run), detail: `Each ${part} shows how many use it.` };
    }
    case "forced":
      return { headline: "What is forced", detail: "Only what all solutions share is filled in." };
    default:
      return run.total === String(found)
        ? { headline: solutions(found, run), detail: "There are no others." }
        : { headline: `${solutions(found, run)} found`, detail: "There may be more." };
  }
}

export function describe(run: Run): Wording {
  const { answer, question, stated } = run;
  if (question === "board") {
    const { board } = stated;
    const headline = board ? `${board.rows} × ${board.cols} board` : "Exact cover";
    return { headline, detail: board ? "As the text describes it." : "It has no board to draw." };
  }
  if (question === "output" && run.seconds > 0) {
    const cut = "Partial: the output is too long to show in full.";
    const whole = "What the qsolve command prints, for every case.";
    return { headline: "Output", detail: run.isOutputComplete ? whole : cut };
  }
  if (!answer) return unfinished(run);
  if (run.isImpossible) {
    const why = answer.whyImpossible;
    return { headline: "No solution", detail: why ? `Because ${why}.` : "" };
  }
  const wording = answered(run, answer.count ?? "");
  if (answer.optimum === null || question === "optimise") return wording;
  return { ...wording, detail: `The optimum is ${grouped(answer.optimum)}. ${wording.detail}` };
}
