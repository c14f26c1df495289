// Whether the player teaches a class, and so has a use for setting work.

import { session } from '../net/session.js';
import { redraw } from '../ui/dom.js';
import { myClasses } from './pupils.js';

/** The player who was last found to. @type {string | undefined} */
let teacher;

export const teaches = () => teacher !== undefined && teacher === session.me?.id;

/** Call it on arriving at a page that asks `teaches`. */
export async function readTeaching() {
  if (teaches()) return;
  const classes = await myClasses().catch(() => []);
  if (classes.some(({ teaching }) => teaching)) teacher = session.me?.id;
  redraw();
}
