/** Small helpers for the document. Strings always go in as text, never as markup. */

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no element "${id}"`);
  return found as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, label);
}

/** A radio button that looks like a button. */
export function choice(group: string, value: string, label: string): HTMLLabelElement {
  const input = element("input", { type: "radio", name: group, value });
  return element("label", { className: "choice" }, input, element("span", {}, label));
}

/** A sentence in which what stands between backticks is code, as in the library's messages. */
export function withCode(sentence: string): (Node | string)[] {
  const parts = sentence.slice(0, 2000).split("`");
  return parts.map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

export function download(name: string, contents: string, type: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function dismiss(): void {
  byId("notice").replaceChildren();
}

/** Shows a message until it is dismissed or the next one comes. */
export function notify(message: string, action?: { label: string; run(): void }): void {
  const notice = byId("notice");
  notice.replaceChildren(element("span", {}, ...withCode(message)));
  if (action) {
    const run = () => {
      dismiss();
      action.run();
    };
    notice.append(button(action.label, run));
  }
  notice.append(button("Dismiss", dismiss, "quiet"));
}
