/** The page in a browser. One file runs them all, so that they share it. */

import "./visitor.ts";
import "./failures.ts";
