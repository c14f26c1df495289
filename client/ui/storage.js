// Browser storage, which may be full or forbidden. Values then last as long as the page.

/** What this page shows, if it is framed by another site. It then acts for nobody. */
export const embedded = document.querySelector('base')?.dataset.embed;

/** @returns {never} */
function forbidden() {
  throw new Error('An embedded page keeps nothing.');
}

/** @param {() => Storage} open */
function guarded(open) {
  /** @type {Map<string, string | null>} */
  const unsaved = new Map();
  return {
    /** @param {string} name */
    get(name) {
      try {
        return unsaved.has(name) ? (unsaved.get(name) ?? null) : open().getItem(storageKey(name));
      } catch {
        return null;
      }
    },
    /**
     * @param {string} name
     * @param {string | null} value Null removes it.
     */
    set(name, value) {
      try {
        if (value === null) open().removeItem(storageKey(name));
        else open().setItem(storageKey(name), value);
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

/**
 * Servers under different paths of one host share its storage, but not their players.
 * @param {string} name
 */
export function storageKey(name) {
  return `lastmove:${new URL('.', document.baseURI).pathname}:${name}`;
}

/** Like `remembered`, for what an embedded page must know too. */
export const acrossTabs = guarded(() => localStorage);

/** Shared by this browser's tabs, and kept. */
export const remembered = embedded ? guarded(forbidden) : acrossTabs;

/** This tab's own, kept across reloads. */
export const perTab = guarded(embedded ? forbidden : () => sessionStorage);

/**
 * A remembered list of words.
 * @param {string} name
 * @returns {string[]} Newest first.
 */
export function recall(name) {
  return remembered.get(name)?.split(' ').filter(Boolean) ?? [];
}

/**
 * Adds to a remembered list of words.
 * @param {string} name
 * @param {string} word Without spaces.
 * @param {number} most How many to keep.
 */
export function remember(name, word, most) {
  remembered.set(name, [...new Set([word, ...recall(name)])].slice(0, most).join(' '));
}
