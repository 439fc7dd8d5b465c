/** Runs the module off the page's thread. The module posts its own messages, as JSON. */

import { initSync, serve } from "../../../target/web-build/module/playground.js";

/** A module never gives memory back, so a worker that holds this much asks to be replaced. */
const LARGE_BYTES = 256 << 20;

let memory: WebAssembly.Memory | undefined;

self.onmessage = ({ data }: MessageEvent<{ module: WebAssembly.Module; request: string }>) => {
  try {
    memory ??= initSync({ module: data.module }).memory;
    serve(data.request);
    postMessage({ isLarge: memory.buffer.byteLength > LARGE_BYTES });
  } catch (error) {
    postMessage(JSON.stringify({ crash: String(error) }));
  }
};
