/** The picture, with a cursor that a pointer or the arrow keys move over its cells. */

import { byId } from "./dom.ts";
import type { Board, Cell } from "./protocol.ts";

const SVG = "http://www.w3.org/2000/svg";
const STEPS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** What the page draws over the library's picture. Each is a class in the style sheet. */
type Layer = "listed" | "different" | "attacked" | "cursor";

interface Listener {
  pointedAt(cell: Cell | undefined): void;
  pressed(cell: Cell): void;
}

export class BoardView {
  private readonly frame = byId("board");
  private picture: string | null = null;
  private svg: SVGSVGElement | undefined;
  private size: Cell = [0, 0];
  /** Its own coordinates are those of the cells, one unit to a cell. */
  private readonly overlay = document.createElementNS(SVG, "g");
  private readonly layers = new Map<Layer, SVGPathElement>();
  /** Marks may come before the board that they are for. */
  private readonly marked = new Map<Layer, Cell[]>();
  cursor: Cell | undefined;
  /** Where the keyboard left the cursor. */
  private resting: Cell = [1, 1];

  constructor(private readonly listener: Listener) {
    for (const layer of ["listed", "different", "attacked", "cursor"] as const) {
      const path = document.createElementNS(SVG, "path");
      path.classList.add(layer);
      this.layers.set(layer, this.overlay.appendChild(path));
    }
    const { frame } = this;
    frame.onpointermove = (event) => this.point(this.cellAt(event));
    frame.onpointerleave = ({ pointerType }) => pointerType === "mouse" && this.point(undefined);
    frame.onfocus = () => frame.matches(":focus-visible") && this.point(this.clamp(this.resting));
    frame.onblur = () => this.point(undefined);
    frame.onkeydown = (event) => this.onKey(event);
    frame.onclick = (event) => {
      this.point(this.cellAt(event));
      if (this.cursor) listener.pressed(this.cursor);
    };
  }

  show(picture: string | null, board: Board | null): void {
    this.frame.hidden = picture === null;
    this.size = [board?.rows ?? 0, board?.cols ?? 0];
    if (picture === this.picture) return;
    this.picture = picture;
    if (picture === null) {
      this.point(undefined);
      return;
    }
    const parsed = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
    this.svg = parsed instanceof SVGSVGElement ? parsed : undefined;
    this.frame.replaceChildren(parsed);
    this.placeOverlay();
    for (const [layer, cells] of this.marked) this.mark(layer, cells);
    if (this.cursor) this.point(this.clamp(this.cursor));
  }

  get shownPicture(): string | null {
    return this.picture;
  }

  private placeOverlay(): void {
    const first = this.svg?.querySelector<SVGGraphicsElement>('[data-row="1"][data-col="1"]');
    const [toScreen, fromCell] = [this.svg?.getScreenCTM(), first?.getScreenCTM()];
    if (!this.svg || !first || !toScreen || !fromCell) return;
    const { x, y, width, height } = first.getBBox();
    const { a, b, c, d, e, f } = toScreen.inverse().multiply(fromCell);
    const transform = `matrix(${[a, b, c, d, e, f]}) translate(${x} ${y}) scale(${width} ${height})`;
    this.overlay.setAttribute("transform", transform);
    this.svg.append(this.overlay);
  }

  mark(layer: Layer, cells: Cell[]): void {
    this.marked.set(layer, cells);
    const shape = (top: number, left: number) =>
      ({
        listed: `M${left} ${top}h.24l-.24 .24z`,
        attacked: `M${left + 0.1} ${top + 0.5}a.4 .4 0 1 0 .8 0a.4 .4 0 1 0 -.8 0`,
        different: `M${left + 0.06} ${top + 0.06}h.88v.88h-.88z`,
        cursor: `M${left + 0.03} ${top + 0.03}h.94v.94h-.94z`,
      })[layer];
    const shown = cells.filter((cell) => String(this.clamp(cell)) === String(cell));
    const path = shown.map(([row, col]) => shape(row - 1, col - 1)).join("");
    this.layers.get(layer)?.setAttribute("d", path);
  }

  private clamp([row, col]: Cell): Cell {
    const within = (value: number, most: number) => Math.max(1, Math.min(value, most));
    return [within(row, this.size[0]), within(col, this.size[1])];
  }

  private cellAt({ clientX, clientY }: MouseEvent): Cell | undefined {
    const toScreen = this.overlay.isConnected && this.overlay.getScreenCTM();
    if (!toScreen) return undefined;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toScreen.inverse());
    const cell: Cell = [Math.floor(y) + 1, Math.floor(x) + 1];
    return String(this.clamp(cell)) === String(cell) ? cell : undefined;
  }

  private point(cell: Cell | undefined): void {
    if (String(cell) === String(this.cursor)) return;
    this.cursor = cell;
    this.resting = cell ?? this.resting;
    this.mark("cursor", cell ? [cell] : []);
    this.listener.pointedAt(cell);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [step, [row, col]] = [STEPS[event.key], this.clamp(this.resting)];
    if (step) this.point(this.clamp([row + step[0], col + step[1]]));
    else if (event.key === "Enter" || event.key === " ") this.listener.pressed([row, col]);
    else return;
    event.preventDefault();
  }
}
