import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const PAGE = join(ROOT, "src/web/page");
export const PROBLEMS = join(ROOT, "problems");
export const MODULE = join(ROOT, "target/web-build/module/playground_bg.wasm");
export const SITE = join(ROOT, "target/web");
