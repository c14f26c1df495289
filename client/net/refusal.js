/** The server's "no", from the socket or over HTTP. Its message can be shown to a player. */
export class Refusal extends Error {
  /** @param {{ code: string, message: string }} problem */
  constructor({ code, message }) {
    super(message);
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
