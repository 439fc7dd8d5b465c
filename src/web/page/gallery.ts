/** The dialog in which a visitor picks a draft or an example. */

import { button, byId, element } from "./dom.ts";
import { allDrafts, type Draft, deleteDraft, type Opened, saveDraft } from "./drafts.ts";
import type { Example } from "./workspace.ts";

function section(heading: string, className: string, items: HTMLElement[]): HTMLElement {
  const list = element("ul", { className }, ...items);
  return element("section", {}, element("h3", {}, heading), list);
}

export class Gallery {
  private readonly dialog = byId<HTMLDialogElement>("gallery");
  private readonly search = byId<HTMLInputElement>("search");

  constructor(private readonly open: (opened: Opened) => void) {
    this.search.oninput = () => this.fill();
  }

  show(): void {
    this.search.value = "";
    this.fill();
    this.dialog.showModal();
    // On a phone, a focused field would hide the examples behind the keyboard.
    if (matchMedia("(pointer: coarse)").matches) this.search.blur();
  }

  private fill(): void {
    const sought = this.search.value.trim().toLowerCase();
    const matches = (...texts: string[]) => texts.join(" ").toLowerCase().includes(sought);
    const drafts = allDrafts().filter(({ workspace }) => matches(workspace.name, workspace.text));
    const folders = new Map<string, HTMLElement[]>();
    for (const example of EXAMPLES.filter(({ path, workspace }) => matches(path, workspace.text))) {
      const folder = example.path.includes("/") ? example.path.replace(/\/.*/, "") : "start here";
      folders.set(folder, [...(folders.get(folder) ?? []), this.card(example)]);
    }
    const sections = [...folders].map(([folder, cards]) => section(folder, "cards", cards));
    if (drafts.length > 0) {
      sections.unshift(
        section(
          "Your drafts",
          "drafts",
          drafts.map((draft) => this.row(draft)),
        ),
      );
    }
    const nothing = element("p", {}, "Nothing matches.");
    byId("choices").replaceChildren(...(sections.length > 0 ? sections : [nothing]));
  }

  private choose(opened: Opened): void {
    this.dialog.close();
    this.open(opened);
  }

  private card({ picture, title, summary, workspace }: Example): HTMLElement {
    const card = button("", () => this.choose({ workspace: structuredClone(workspace) }), "card");
    if (picture) card.append(element("img", { loading: "lazy", alt: "", src: picture }));
    card.append(element("strong", {}, title), element("span", {}, summary));
    return element("li", {}, card);
  }

  private row(draft: Draft): HTMLElement {
    const { name, text } = draft.workspace;
    const when = new Date(draft.time).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const code = text
      .slice(0, 2000)
      .replace(/^#.*/gm, "")
      .trim()
      .replace(/\s*\n\s*/g, " · ");
    const open = button("", () => this.choose(draft), "draft");
    open.append(element("strong", {}, name), element("time", {}, when), element("code", {}, code));
    const remove = button("Delete", () => toggle(), "quiet");
    const toggle = () => {
      // The row stays until the dialog closes, so that a slip can be undone.
      if (open.disabled) open.disabled = !saveDraft(draft);
      else {
        deleteDraft(draft);
        open.disabled = true;
      }
      remove.textContent = open.disabled ? "Restore" : "Delete";
    };
    return element("li", {}, open, remove);
  }
}
