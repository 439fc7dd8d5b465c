/** Has the library read a text, which for a large problem can take as long as solving it. */

import type { Problem, Reading } from "./protocol.ts";
import { AUTOMATIC_SECONDS } from "./run.ts";
import { Cancelled, Failure, failure, loadModule, Solver } from "./solver.ts";

const SLOW_MS = 500;

export class Reader {
  private readonly solver = new Solver();
  /** Ends the reading in hand with an error. */
  private interrupt: ((why: string) => void) | undefined;

  /** Any failure becomes a reading with that one error. There is none if it was cancelled. */
  async read(
    problem: Problem,
    isAutomatic: boolean,
    isSlow: () => void,
  ): Promise<Reading | undefined> {
    const timers: number[] = [];
    let cause: Failure | undefined;
    const interrupt = (why: string) => {
      cause = failure(why, "Press Run to read it with no limit.");
      this.solver.cancel();
    };
    const startTimers = () => {
      timers.push(window.setTimeout(isSlow, SLOW_MS));
      const late = () => interrupt(`The text was not read within ${AUTOMATIC_SECONDS} seconds.`);
      if (isAutomatic) timers.push(window.setTimeout(late, AUTOMATIC_SECONDS * 1000));
    };
    this.interrupt = interrupt;
    try {
      const reading = this.solver.ask("read", { problem });
      // A slow download does not count against the text.
      await Promise.race([reading, loadModule()]);
      startTimers();
      return await reading;
    } catch (error) {
      if (error instanceof Failure) cause = error;
      else if (!(error instanceof Cancelled)) throw error;
      return cause && { diagnostics: [cause.diagnostic], model: null, cases: 0, case: null };
    } finally {
      for (const timer of timers) clearTimeout(timer);
      if (this.interrupt === interrupt) this.interrupt = undefined;
    }
  }

  stop(): void {
    this.interrupt?.("It was stopped before the text was read.");
  }

  cancel(): void {
    this.solver.cancel();
  }
}
