// What the study pages keep in this browser: short lists of words, and counts.

import { remembered } from '../state/storage.js';

/**
 * @param {string} name
 * @returns {string[]} Newest first.
 */
export function recall(name) {
  return remembered.get(name)?.split(' ').filter(Boolean) ?? [];
}

/**
 * @param {string} name
 * @param {string} word Without spaces.
 * @param {number} most How many to keep.
 */
export function keep(name, word, most) {
  remembered.set(name, [...new Set([word, ...recall(name)])].slice(0, most).join(' '));
}

/** @param {string} name */
export function recallCount(name) {
  return Number(remembered.get(name)) || 0;
}
