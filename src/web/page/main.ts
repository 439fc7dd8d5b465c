/** Starts the page, and wires its buttons. */

import "./style/index.css";
import { byId, download, element, notify, withCode } from "./dom.ts";
import { withFiles } from "./files.ts";
import { Gallery } from "./gallery.ts";
import { BadLink, fromFragment, LINK_PREFIX, toFragment } from "./link.ts";
import { Playground } from "./playground.ts";
import { STATEMENTS } from "./reference.ts";
import { starter } from "./session.ts";
import { Failure } from "./solver.ts";
import { LARGEST_SEED, type Question, withoutExtension } from "./workspace.ts";

const THEME_KEY = "qsolve.theme";

const playground = new Playground();
const { session } = playground;
const gallery = new Gallery((opened) => session.open(opened));

function complain(error: unknown): void {
  if (!(error instanceof BadLink || error instanceof Failure)) throw error;
  notify(error.message);
}

/** Opens the link in the address, and takes it out, so that a reload keeps later edits. */
async function followLink(): Promise<void> {
  const fragment = location.hash;
  if (!fragment.startsWith(LINK_PREFIX)) return;
  history.replaceState(null, "", location.pathname + location.search);
  session.open({ workspace: await fromFragment(fragment) });
}

async function share(): Promise<void> {
  const link = byId<HTMLInputElement>("link");
  link.value = new URL(await toFragment(session.workspace), location.href).href;
  byId("copied").textContent = "";
  byId<HTMLDialogElement>("sharing").showModal();
  link.select();
}

async function copyLink(): Promise<void> {
  try {
    await navigator.clipboard.writeText(byId<HTMLInputElement>("link").value);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("copied").textContent = "The browser would not copy it. Select it and copy it yourself.";
  }
}

async function openFiles(files: File[]): Promise<void> {
  if (files.length === 0) return;
  const workspace = await withFiles(session.workspace, files);
  const hasNewData =
    workspace.text === session.workspace.text && workspace.data !== session.workspace.data;
  session.open({ workspace });
  if (session.workspace !== workspace) return;
  session.saveEdit();
  if (hasNewData) playground.editor.show(1);
}

function wireFiles(): void {
  const picker = byId<HTMLInputElement>("picker");
  byId("open").onclick = () => picker.click();
  picker.onchange = () => {
    openFiles([...(picker.files ?? [])]).catch(complain);
    picker.value = "";
  };
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) event.preventDefault();
    openFiles(files).catch(complain);
  });
  const stem = () => withoutExtension(session.workspace.name);
  byId("download").onclick = () => {
    const { name, text, data, files } = session.workspace;
    const all = [{ name, text }, { name: `${stem()}.txt`, text: data }, ...files];
    const file = all[playground.editor.shown];
    if (file) download(file.name, file.text, "application/octet-stream");
  };
  byId("download-picture").onclick = () => {
    const picture = playground.board.shownPicture;
    if (picture) download(`${stem()}.svg`, picture, "image/svg+xml");
  };
  const format = byId<HTMLSelectElement>("format");
  format.onchange = () => {
    session.workspace.name = `${stem()}.${format.value}`;
    session.saveEdit();
    playground.load();
  };
}

function wireQuestions(): void {
  byId("questions").onchange = ({ target }) => {
    playground.choose({ question: (target as HTMLInputElement).value as Question });
  };
  byId("run").onclick = () => playground.runOrStop();
  byId("group").onchange = () => playground.read();
  byId("undo").onclick = () => playground.editor.undo();
  const [seed, index] = [byId<HTMLInputElement>("seed"), byId<HTMLInputElement>("case")];
  seed.max = String(LARGEST_SEED);
  seed.oninput = () => seed.validity.valid && playground.choose({ seed: seed.valueAsNumber });
  index.oninput = () =>
    index.validity.valid && playground.choose({ case: index.valueAsNumber - 1 });
  byId("reseed").onclick = () => {
    seed.valueAsNumber = Math.floor(Math.random() * 1e6);
    playground.choose({ seed: seed.valueAsNumber });
  };
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) playground.read(false);
    const isFree = !event.defaultPrevented && !document.querySelector("dialog[open]");
    if (event.key === "Escape" && isFree) playground.stop();
  });
}

function wireTheme(): void {
  const { style } = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  byId("theme").onclick = () => {
    const next = (style.colorScheme || system()) === "dark" ? "light" : "dark";
    style.colorScheme = next === system() ? "" : next;
    try {
      localStorage.setItem(THEME_KEY, style.colorScheme);
    } catch {
      // The choice then lasts until the page is closed.
    }
  };
  try {
    style.colorScheme = localStorage.getItem(THEME_KEY) ?? "";
  } catch {
    // The system's theme applies.
  }
}

function wireDialogs(): void {
  byId("examples").onclick = () => gallery.show();
  byId("new").onclick = () => {
    byId<HTMLDialogElement>("gallery").close();
    session.open({ workspace: starter() });
  };
  byId("share").onclick = () => share().catch(complain);
  byId("copy").onclick = copyLink;
  byId("help").onclick = () => byId<HTMLDialogElement>("reference").showModal();
  for (const [, example, meaning] of STATEMENTS) {
    const term = element("dt", {}, element("code", {}, example));
    byId("statements").append(term, element("dd", {}, ...withCode(meaning)));
  }
  for (const dialog of document.querySelectorAll("dialog")) {
    // Its contents fill a dialog, so a press on the dialog itself is on its backdrop.
    dialog.onpointerdown = ({ target }) => target === dialog && dialog.close();
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  }
}

wireTheme();
wireFiles();
wireQuestions();
wireDialogs();
playground.load();
followLink().catch(complain);
addEventListener("hashchange", () => followLink().catch(complain));
