/** @import { Sentence } from '../protocol.js' */
import { fromServer } from '../locales/catalogue.js';

/** The server's "no", from the socket or over HTTP. Its message can be shown to a player. */
export class Refusal extends Error {
  /** @param {{ code: string, message: string, sentences?: Sentence[] }} problem */
  constructor({ code, message, sentences }) {
    super(fromServer(sentences, message));
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export function isRefusal(error, ...codes) {
  return error instanceof Refusal && codes.includes(error.code);
}
