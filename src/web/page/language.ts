/** Colours and completion for `.q`, and colours for `.dlx`. Only the library judges a text. */

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { STATEMENTS } from "./reference.ts";

export const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const FUNCTIONS = ["gcd", "isqrt", "size", "here"];
const keywords = new Set([...KEYWORDS, ...FUNCTIONS]);
const firstWords = new Set([...STATEMENTS.map(([word]) => word), "colors", "maximise", "minimise"]);

/** The piece that a word names, in the singular or the plural. */
export function pieceNamed(word: string, pieces: readonly string[]): string | undefined {
  const lower = word.toLowerCase();
  const forms = [lower, lower.replace(/s$/, ""), lower.replace(/es$/, "")];
  return forms.find((form) => pieces.includes(form));
}

export function qLanguage(pieces: readonly string[]): Extension {
  return StreamLanguage.define({
    startState: () => ({ statement: "", isInTable: false }),
    token(stream, state) {
      if (state.isInTable) {
        if (stream.eatWhile(/[^}]/)) return "meta";
        state.isInTable = false;
      }
      if (stream.eatSpace()) return null;
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^"[^"]*"?/)) return "string";
      if (stream.match(/^\d+/)) return "number";
      if (!stream.eatWhile(/[\p{L}\p{M}\p{N}_]/u)) {
        state.isInTable = stream.next() === "{" && state.statement !== "input";
        return null;
      }
      const word = stream.current().toLowerCase();
      if (stream.column() === stream.indentation() && firstWords.has(word)) {
        state.statement = word;
        return "definitionKeyword";
      }
      if (pieceNamed(word, pieces)) return "typeName";
      return keywords.has(word) ? "keyword" : null;
    },
    languageData: { commentTokens: { line: "#" }, autocomplete: completer(pieces) },
  });
}

function completer(pieces: readonly string[]) {
  const starts = STATEMENTS.map(([label, detail]) => ({ label, detail }));
  const words = [...keywords].filter((word) => word.length > 1).map((label) => ({ label }));
  const named = pieces.map((label) => ({ label, detail: "piece", boost: 1 }));
  return (context: CompletionContext): CompletionResult | null => {
    const typed = context.matchBefore(WORD);
    if (!context.explicit && (typed?.text.length ?? 0) < 2) return null;
    if (context.tokenBefore(["comment", "string", "meta"])) return null;
    const from = typed?.from ?? context.pos;
    const isFirst = context.state.doc.lineAt(from).from === from;
    const options: Completion[] = isFirst ? starts : [...named, ...words];
    return { from, options, validFor: /^[\p{L}\p{N}_]*$/u };
  };
}

export const dlxLanguage: Extension = StreamLanguage.define({
  token(stream) {
    if (stream.sol() && stream.match(/^\s*\|.*/)) return "comment";
    if (stream.match(/^\|-?\d*/)) return "number";
    if (stream.match(/^:[^\s|]+/)) return "typeName";
    stream.next();
    return null;
  },
});

export const colours: Extension = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.definitionKeyword, class: "q-statement" },
    { tag: tags.keyword, class: "q-keyword" },
    { tag: tags.typeName, class: "q-piece" },
    { tag: [tags.number, tags.string], class: "q-literal" },
    { tag: tags.comment, class: "q-comment" },
    { tag: tags.meta, class: "q-table" },
  ]),
);
