/** A worker that answers one request at a time, and is replaced whenever it must be. */

import type { Arguments, Ask, Diagnostic, Message, Reply, Update } from "./protocol.ts";

/** How long a request that nobody wants any more may go on, to spare starting a new worker. */
const GRACE_MS = 100;

/** The request was stopped, or a newer one took its place. */
export class Cancelled extends Error {}

/** The library refused the request, or the worker died. */
export class Failure extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

export function failure(message: string, ...help: string[]): Failure {
  return new Failure({ severity: "error", message, help, place: null });
}

const RESTARTED = "The solver has been restarted, and your text is as you left it.";

function death(cause: string, isPanic: boolean): Failure {
  // Rust ends a module without a panic when it cannot allocate.
  const isMemory = isPanic
    ? cause.includes("capacity overflow")
    : /unreachable|memory/i.test(cause);
  return isMemory
    ? failure("The solver ran out of memory.", RESTARTED, "The qsolve command can use more.")
    : failure("The solver met a fault of its own.", RESTARTED, cause);
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiles the module once for all workers. A failed download is tried again when next needed. */
export function loadModule(): Promise<WebAssembly.Module> {
  compiled ??= fetch(MODULE_URL)
    .then((response) => WebAssembly.compileStreaming(response))
    .catch((error: unknown) => {
      compiled = undefined;
      const help = "Check your connection and reload. The browser must have WebAssembly with SIMD.";
      throw failure("The solver could not be loaded.", help, String(error));
    });
  return compiled;
}

interface Job {
  request: string;
  resolve(reply: unknown): void;
  reject(error: Error): void;
  onUpdate(update: Update): void;
}

export class Solver {
  private worker: Worker | undefined;
  private isBusy = false;
  /** The job that the worker has, if it is still wanted. */
  private running: Job | undefined;
  private waiting: Job | undefined;
  private grace: number | undefined;

  /** Cancels any earlier request. */
  async ask<A extends Ask>(
    ask: A,
    args: Arguments<A>,
    onUpdate: (update: Update) => void = () => {},
  ): Promise<Reply<A>> {
    this.cancel();
    const request = JSON.stringify({ ask, ...args });
    const reply = new Promise((resolve, reject) => {
      this.waiting = { request, resolve, reject, onUpdate };
    });
    this.startWaiting();
    return (await reply) as Reply<A>;
  }

  cancel(): void {
    for (const job of [this.running, this.waiting]) job?.reject(new Cancelled());
    this.running = this.waiting = undefined;
    if (this.isBusy) this.grace ??= window.setTimeout(() => this.becomeIdle(true), GRACE_MS);
  }

  private startWaiting(): void {
    if (this.isBusy || !this.waiting) return;
    loadModule().then(
      (module) => {
        if (this.isBusy || !this.waiting) return;
        [this.running, this.waiting, this.isBusy] = [this.waiting, undefined, true];
        this.worker ??= this.newWorker();
        this.worker.postMessage({ module, request: this.running.request });
      },
      (error: Failure) => {
        this.waiting?.reject(error);
        this.waiting = undefined;
      },
    );
  }

  private newWorker(): Worker {
    const worker = new Worker(WORKER_URL, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<string | { isLarge: boolean }>) => {
      if (worker !== this.worker) return;
      if (typeof data === "string") this.receive(JSON.parse(data));
      else this.becomeIdle(data.isLarge);
    };
    worker.onerror = () => {
      if (worker !== this.worker) return;
      this.die(failure("The solver could not be started.", "Check your connection and reload."));
    };
    return worker;
  }

  private receive(message: Message): void {
    if ("panic" in message) this.die(death(message.panic, true));
    else if ("crash" in message) this.die(death(message.crash, false));
    else if ("error" in message) this.running?.reject(new Failure(message.error));
    else if ("reply" in message) this.running?.resolve(message.reply);
    else this.running?.onUpdate(message);
  }

  private die(cause: Failure): void {
    this.running?.reject(cause);
    this.becomeIdle(true);
  }

  private becomeIdle(replaceWorker: boolean): void {
    if (replaceWorker) {
      this.worker?.terminate();
      this.worker = undefined;
    }
    clearTimeout(this.grace);
    [this.grace, this.running, this.isBusy] = [undefined, undefined, false];
    this.startWaiting();
  }
}

/** For a hint that the page can do without: it is `undefined` if its request comes to nothing. */
export async function unlessFailed<T>(reply: Promise<T>): Promise<T | undefined> {
  try {
    return await reply;
  } catch (error) {
    if (error instanceof Cancelled || error instanceof Failure) return undefined;
    throw error;
  }
}
