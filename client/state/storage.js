// Browser storage, which may be full or forbidden. Values then last as long as the page.

/** @param {() => Storage} open */
function shelf(open) {
  /** @type {Map<string, string | null>} */
  const unsaved = new Map();
  return {
    /** @param {string} name */
    get(name) {
      try {
        return unsaved.has(name) ? (unsaved.get(name) ?? null) : open().getItem(keyOf(name));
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
        if (value === null) open().removeItem(keyOf(name));
        else open().setItem(keyOf(name), value);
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
export function keyOf(name) {
  return `lastmove:${new URL('.', location.href).pathname}:${name}`;
}

/** Shared by this browser's tabs, and kept. */
export const remembered = shelf(() => localStorage);

/** This tab's own, kept across reloads. */
export const perTab = shelf(() => sessionStorage);
