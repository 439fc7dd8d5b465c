/** A workspace in the fragment of a link, which a browser sends to no server. */

import { asWorkspace, type Workspace } from "./workspace.ts";

export const LINK_PREFIX = "#problem=";
/** Safari takes no address much longer than this. */
const LONGEST_LINK = 64_000;
/** A short link can inflate to a thousand times its length. */
const LARGEST_CONTENTS = 1 << 20;

export class BadLink extends Error {}

export async function toFragment(workspace: Workspace): Promise<string> {
  const json = new Blob([JSON.stringify(workspace)]);
  if (json.size <= LARGEST_CONTENTS) {
    const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    if (code.length <= LONGEST_LINK) return LINK_PREFIX + code;
  }
  throw new BadLink("This problem is too large for a link. Download its files and send those.");
}

export async function fromFragment(fragment: string): Promise<Workspace> {
  const code = fragment.slice(LINK_PREFIX.length);
  const tooLarge = new BadLink("This link holds more than the playground can open.");
  if (code.length > LONGEST_LINK) throw tooLarge;
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > LARGEST_CONTENTS) throw tooLarge;
      output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]);
    // The format has a checksum, so a link that was cut or changed fails here.
    const json = bytes.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    const workspace = asWorkspace(await new Response(json).json());
    if (workspace) return workspace;
  } catch {
    if (size > LARGEST_CONTENTS) throw tooLarge;
  }
  throw new BadLink("This link is damaged. Part of it may have been lost when it was copied.");
}
