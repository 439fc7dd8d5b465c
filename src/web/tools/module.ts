/** The built module in Node, for the gallery's pictures and for tests. */

import { readFileSync } from "node:fs";
import { initSync, serve } from "../../../target/web-build/module/playground.js";
import type { Arguments, Ask, Message, Reply, Solution } from "../page/protocol.ts";
import { MODULE } from "./paths.ts";

initSync({ module: readFileSync(MODULE) });

export interface Replies<A extends Ask> {
  reply: Reply<A>;
  solutions: Solution[];
  text: string;
}

export function ask<A extends Ask>(ask: A, args: Arguments<A>): Replies<A> {
  const messages: Message[] = [];
  const postMessage = (json: string) => {
    const message: Message = JSON.parse(json);
    if ("panic" in message) throw new Error(message.panic);
    messages.push(message);
  };
  Object.assign(globalThis, { postMessage });
  serve(JSON.stringify({ ask, ...args }));
  const last = messages.at(-1);
  if (!last || !("reply" in last)) throw new Error(`${ask} failed: ${JSON.stringify(last)}`);
  return {
    reply: last.reply as Reply<A>,
    solutions: messages.flatMap((message) => ("solution" in message ? message.solution : [])),
    text: messages.map((message) => ("text" in message ? message.text : "")).join(""),
  };
}
