/**
 * Work kept in the browser. Whatever a visitor edits becomes a draft, which only they can delete.
 * Each tab also remembers what it shows, for a reload.
 */

import { asWorkspace, type Workspace } from "./workspace.ts";

const DRAFT_PREFIX = "qsolve.draft.";
const TAB_KEY = "qsolve.tab";

export interface Draft {
  key: string;
  /** When it was saved, in milliseconds since 1970. */
  time: number;
  workspace: Workspace;
}

/** What a tab shows. Until that is edited, it has no draft. */
export interface Opened {
  workspace: Workspace;
  key?: string;
  /** Of the draft, when this tab last read or wrote it. */
  time?: number;
}

/** A browser may forbid storage altogether, and then even naming it throws. */
function read(storage: () => Storage, key: string): Opened | undefined {
  try {
    const stored = JSON.parse(storage().getItem(key) ?? "");
    const workspace = asWorkspace(stored.workspace);
    return workspace && { ...stored, workspace };
  } catch {
    return undefined;
  }
}

function readDraft(key: string): Draft | undefined {
  const draft = read(() => localStorage, key);
  return draft && { key, time: Number(draft.time), workspace: draft.workspace };
}

/** The newest first. */
export function allDrafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT_PREFIX));
    return keys.flatMap((key) => readDraft(key) ?? []).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

export function deleteDraft(draft: Draft): void {
  localStorage.removeItem(draft.key);
}

export function lastOpened(): Opened | undefined {
  return read(() => sessionStorage, TAB_KEY) ?? allDrafts()[0];
}

export function rememberOpened(opened: Opened): void {
  try {
    sessionStorage.removeItem(TAB_KEY);
    sessionStorage.setItem(TAB_KEY, JSON.stringify(opened));
  } catch {
    // A reload then opens the newest draft.
  }
}

/** Saves a draft, and notes its key in `opened`. False if the browser refuses. */
export function saveDraft(opened: Opened): boolean {
  // If another tab has changed the draft meanwhile, both versions are kept.
  const ownKey = opened.key && readDraft(opened.key)?.time === opened.time && opened.key;
  const key = ownKey || DRAFT_PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
  const time = Math.max(Date.now(), (opened.time ?? 0) + 1);
  try {
    localStorage.setItem(key, JSON.stringify({ time, workspace: opened.workspace }));
  } catch {
    return false;
  }
  Object.assign(opened, { key, time });
  return true;
}
