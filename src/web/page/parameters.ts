/** A field for each `let`. It rewrites the text, so that the text stays the whole problem. */

import { button, byId, element } from "./dom.ts";
import { type Change, lets } from "./statements.ts";

const MOST_FIELDS = 100;
const INTEGER = /^-?\d{1,18}$/;

export class Parameters {
  private inputs = new Map<string, HTMLInputElement>();

  constructor(
    private readonly text: () => string,
    private readonly change: (changes: Change[]) => void,
  ) {}

  /** Shows a field for each of these names that the text defines. */
  show(names: string[]): void {
    const wanted = new Set(names.map((name) => name.toLowerCase()));
    const shown = lets(this.text()).filter(({ name }) => wanted.has(name.toLowerCase()));
    shown.length = Math.min(shown.length, MOST_FIELDS);
    if (String(shown.map(({ name }) => name)) !== String([...this.inputs.keys()])) {
      this.inputs.clear();
      byId("parameters").replaceChildren(...shown.map(({ name }) => this.newField(name)));
    }
    for (const { name, value } of shown) {
      const input = this.inputs.get(name);
      if (input && input !== document.activeElement) this.fill(input, value);
    }
  }

  private fill(input: HTMLInputElement, value: string): void {
    input.value = value;
    input.size = Math.min(Math.max(value.length, 2), 24);
    for (const stepper of input.parentElement?.querySelectorAll("button") ?? []) {
      stepper.hidden = !INTEGER.test(value);
    }
  }

  private newField(name: string): HTMLElement {
    const input = element("input", { id: `let-${name}`, autocomplete: "off", spellcheck: false });
    const step = (by: bigint) => {
      if (!INTEGER.test(input.value)) return;
      this.fill(input, String(BigInt(input.value) + by));
      this.set(name, input.value);
    };
    input.oninput = () => this.set(name, input.value.trim());
    input.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      step(event.key === "ArrowUp" ? 1n : -1n);
    };
    const [less, more] = [button("−", () => step(-1n)), button("+", () => step(1n))];
    Object.assign(less, { ariaLabel: `Decrease ${name}`, tabIndex: -1 });
    Object.assign(more, { ariaLabel: `Increase ${name}`, tabIndex: -1 });
    this.inputs.set(name, input);
    const label = element("label", { htmlFor: input.id }, name);
    return element("div", { className: "field" }, label, less, input, more);
  }

  private set(name: string, insert: string): void {
    const text = this.text();
    const before = lets(text).find((found) => found.name === name);
    if (!before || insert === before.value) return;
    // Half an expression, such as `2 *`, would swallow the next line, and the next key would lose it.
    const changed = text.slice(0, before.from) + insert + text.slice(before.to);
    if (lets(changed).find((found) => found.name === name)?.value !== insert) return;
    this.change([{ from: before.from, to: before.to, insert }]);
  }
}
