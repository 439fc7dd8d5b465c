/** Constants that tools/site.ts fills in. */

declare const MODULE_URL: string;
declare const WORKER_URL: string;
/** Every word of the grammar. */
declare const KEYWORDS: string[];
/** The names of the built-in pieces. */
declare const PIECES: string[];
declare const EXAMPLES: import("./workspace.ts").Example[];
declare module "*.css";
