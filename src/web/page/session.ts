/** The open workspace, and the care that none of a visitor's work is lost. */

import { dismiss, notify } from "./dom.ts";
import { lastOpened, type Opened, rememberOpened, saveDraft } from "./drafts.ts";
import { newWorkspace, type Workspace } from "./workspace.ts";

const FIRST_EXAMPLE = "twon.q";
const STARTER = "let n = 8\nboard n x n\nplace n queens\ncount\n";

export function starter(): Workspace {
  return newWorkspace("problem.q", STARTER);
}

export class Session {
  private opened: Opened;
  /** Whether there are edits that the browser would not store. */
  private isAtRisk = false;

  constructor(private readonly replaced: () => void) {
    const first = EXAMPLES.find(({ path }) => path === FIRST_EXAMPLE)?.workspace ?? starter();
    this.opened = lastOpened() ?? { workspace: structuredClone(first) };
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault());
  }

  get workspace(): Workspace {
    return this.opened.workspace;
  }

  /** Keeps a change to a text, which makes the workspace a draft. */
  saveEdit(): void {
    const wasAtRisk = this.isAtRisk;
    this.isAtRisk = !saveDraft(this.opened);
    rememberOpened(this.opened);
    if (this.isAtRisk && !wasAtRisk) {
      notify("This browser cannot store your work. Download it before you leave the page.");
    }
  }

  /** Keeps a choice such as the question, which is not worth a draft. */
  saveChoice(): void {
    rememberOpened(this.opened);
  }

  /** Opens something else, and offers the way back. */
  open(next: Opened): void {
    const previous = this.opened;
    const warning = "This browser could not store your work. Open the other problem all the same?";
    if (this.isAtRisk && !confirm(warning)) return;
    const wasAtRisk = this.isAtRisk;
    [this.opened, this.isAtRisk] = [next, false];
    rememberOpened(next);
    this.replaced();
    dismiss();
    const back = () => {
      this.open(previous);
      if (wasAtRisk) this.saveEdit();
    };
    const { name } = previous.workspace;
    if (wasAtRisk) notify(`\`${name}\` is not stored.`, { label: "Go back", run: back });
    else if (previous.key && previous.key !== next.key) {
      notify(`Your \`${name}\` is kept under Examples.`, { label: "Go back", run: back });
    }
  }
}
