/** @import { Sentence } from '../protocol.js' */
import { fromServer, t } from '../locales/catalogue.js';

const notUnderstood = () => t('net.not_understood');

/** These quote a parser, for the authors of programs. */
const FOR_PLAYERS = {
  'error.bad_field': notUnderstood,
  'error.bad_query': notUnderstood,
  'error.bad_request': notUnderstood,
};

/** The server's "no", from the socket or over HTTP. Its message can be shown to a player. */
export class Refusal extends Error {
  /** @param {{ code: string, message: string, sentences?: Sentence[], index?: number }} problem */
  constructor({ code, message, sentences, index }) {
    super(fromServer(sentences, message, FOR_PLAYERS));
    this.code = code;
    /** Which item of a list is at fault. */
    this.index = index;
    /** Whether the request may have been carried out all the same. */
    this.mayHaveLanded = code === 'unavailable';
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export function isRefusal(error, ...codes) {
  return error instanceof Refusal && codes.includes(error.code);
}
