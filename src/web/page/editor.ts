/** A tab and an editor for each file of the workspace: the problem, its data and what it uses. */

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { byId, choice, element } from "./dom.ts";
import { colours, dlxLanguage, pieceNamed, qLanguage, WORD } from "./language.ts";
import { DATA_NAME, type Diagnostic, type Position, type Problem } from "./protocol.ts";
import type { Change } from "./statements.ts";
import { isDlx } from "./workspace.ts";

const DATA_PLACEHOLDER = "Paste or drop the data here. It replaces any data block in the problem.";

/** Takes the chosen completion, or else the first. Without any, Tab leaves the editor. */
function takeCompletion(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** Nothing is chosen at first, so that Enter after a whole word starts a new line. */
const completion: Extension = [
  autocompletion({ icons: false, selectOnOpen: false, interactionDelay: 0 }),
  keymap.of([{ key: "Tab", run: takeCompletion }]),
];

interface Listener {
  /** A file's text has changed. Files count from 0 in the order of the tabs. */
  edited(file: number, text: string): void;
  /** The caret has moved to a piece, or away from any. */
  pointedAt(piece: string | undefined): void;
}

interface Tab {
  name: string;
  view: EditorView;
  label: HTMLLabelElement;
}

function offset(text: Text, [line, column]: Position): number {
  const { from, to } = text.line(Math.min(line, text.lines));
  return Math.min(from + column, to);
}

export class Editor {
  /** The file whose tab is chosen. */
  shown = 0;
  private tabs: Tab[] = [];
  /** Those of the last text that could be read, since one that is being typed often cannot. */
  private pieces: readonly string[] = PIECES;
  private readonly language = new Compartment();

  constructor(private readonly listener: Listener) {
    byId("tabs").onchange = ({ target }) => this.show(Number((target as HTMLInputElement).value));
  }

  open({ name, text, data, files }: Problem): void {
    for (const { view } of this.tabs) view.destroy();
    this.pieces = PIECES;
    const all = [{ name, text }, { name: DATA_NAME, text: data }, ...files];
    this.tabs = all.map((file, index) => this.newTab(file.name, file.text, index));
    byId("tabs").replaceChildren(...this.tabs.map(({ label }) => label));
    byId("editors").replaceChildren(...this.tabs.map(({ view }) => element("div", {}, view.dom)));
    this.show(0);
    this.offerData(false);
  }

  private newTab(name: string, doc: string, index: number): Tab {
    const isData = index === 1;
    const extensions: Extension = [
      lineNumbers(),
      history(),
      colours,
      isData ? placeholder(DATA_PLACEHOLDER) : bracketMatching(),
      isData ? [] : [this.language.of(this.languageOf(name)), completion],
      keymap.of(historyKeymap),
      keymap.of(defaultKeymap.filter(({ key }) => key !== "Mod-Enter")),
      EditorView.contentAttributes.of({ "aria-label": ["Problem", "Data"][index] ?? name }),
      // The page opens a dropped file; the editor would paste it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state, view }) => {
        if (docChanged) this.listener.edited(index, state.doc.toString());
        if (selectionSet && view.hasFocus) this.listener.pointedAt(this.pieceAtCaret());
      }),
    ];
    const view = new EditorView({ state: EditorState.create({ doc, extensions }) });
    return { name, view, label: choice("file", String(index), isData ? "Data" : name) };
  }

  private languageOf(name: string): Extension {
    return isDlx(name) ? dlxLanguage : qLanguage(this.pieces);
  }

  show(shown: number): void {
    this.shown = shown;
    for (const [index, { view, label }] of this.tabs.entries()) {
      (view.dom.parentElement as HTMLElement).hidden = index !== shown;
      (label.control as HTMLInputElement).checked = index === shown;
    }
  }

  /** The tab of the data is there only if it has a use. */
  offerData(isRead: boolean): void {
    const tab = this.tabs[1];
    if (!tab || this.shown === 1) return;
    tab.label.hidden = !isRead && tab.view.state.doc.length === 0;
  }

  /** Changes the problem's text, in one step that can be undone. */
  change(changes: Change[]): void {
    this.tabs[0]?.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  undo(): void {
    if (this.tabs[0]) undo(this.tabs[0].view);
  }

  setPieces(pieces: readonly string[]): void {
    if (String(pieces) === String(this.pieces)) return;
    this.pieces = pieces;
    for (const { name, view } of this.tabs) {
      view.dispatch({ effects: this.language.reconfigure(this.languageOf(name)) });
    }
  }

  /** The piece whose name the caret touches, or else the one that its line defines. */
  pieceAtCaret(): string | undefined {
    const state = this.tabs.find(({ view }) => view.hasFocus)?.view.state;
    if (!state) return undefined;
    const caret = state.selection.main.head;
    const range = state.wordAt(caret);
    const touched = range ? state.sliceDoc(range.from, range.to) : "";
    const definition = new RegExp(`^piece\\s+(${WORD.source})`, "iu");
    const defined = definition.exec(state.doc.lineAt(caret).text)?.[1];
    return pieceNamed(defined ?? touched, this.pieces);
  }

  underline(diagnostics: Diagnostic[]): void {
    for (const { name, view } of this.tabs) {
      const own = diagnostics.flatMap(({ severity, message, help, place }) => {
        if (place?.file !== name) return [];
        const [from, to] = [offset(view.state.doc, place.from), offset(view.state.doc, place.to)];
        return { severity, from, to, message: [message, ...help].join("\n") };
      });
      view.dispatch(setDiagnostics(view.state, own));
    }
  }

  /** Puts the caret at a place in a file. */
  reveal(file: string, position: Position): void {
    const index = this.tabs.findIndex(({ name }) => name === file);
    const view = this.tabs[index]?.view;
    if (!view) return;
    this.show(index);
    view.focus();
    const anchor = offset(view.state.doc, position);
    view.dispatch({ selection: { anchor }, scrollIntoView: true });
  }
}
