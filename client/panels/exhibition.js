// Two bots playing each other, for anyone to watch.

/** @import { Level } from '../protocol.js' */
import { FIRST_KIND } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { chosenDifficulty } from '../state/difficulty.js';
import { enter } from '../state/starting.js';
import { openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { createForm } from '../ui/forms.js';
import { button } from '../ui/parts.js';
import { difficultyField } from './difficulty.js';
import { gameChoice } from './game-fields.js';
import { levelChoice } from './levels.js';
import { seatName } from './players.js';

function openExhibition() {
  let kind = FIRST_KIND;
  /** @type {[Level, Level]} */
  const bots = ['medium', 'hard'];
  const form = createForm(() =>
    enter({ type: 'exhibit', game: { kind }, difficulty: chosenDifficulty(), bots }),
  );
  openDialog(t('exhibition.title'), () =>
    form(t('exhibition.submit'), [
      h('p.hint', null, t('exhibition.about')),
      gameChoice(kind, (chosen) => {
        kind = chosen;
      }),
      difficultyField(),
      bots.map((level, seat) =>
        levelChoice(seatName(seat), level, (chosen) => {
          bots[seat] = chosen;
        }),
      ),
    ]),
  );
}

export function exhibitionButton() {
  return button(t('exhibition.open'), openExhibition, { icon: 'bot' });
}
