// A game on the home page, laid out like its box: the lid's picture, the rules, the ways to play.

/** @import { KindName } from '../games/rules.js' */
import { picture } from '../boards/board.js';
import { KINDS, replay, rulesOf } from '../games/rules.js';
import { startMatch } from '../state/starting.js';
import { studyLinks } from '../study/entrances.js';
import { h } from '../ui/dom.js';
import { button } from '../ui/parts.js';
import { openCustomMatch } from './custom-match.js';
import { quickPairing } from './pairing.js';

/**
 * A game's example move, on its real board.
 * @param {KindName} kind
 */
export function rulesPicture(kind) {
  const { game, moves, preview, caption } = KINDS[kind].example;
  const position = replay(game, moves).at(-1)?.position ?? rulesOf(game).start;
  return h(
    'figure.example',
    { class: kind },
    picture({ game, position, preview, turn: moves.length % 2 }),
    h('figcaption', null, caption),
  );
}

/** @param {KindName} kind */
export function gameBox(kind) {
  const { name, motto, explanation } = KINDS[kind];
  const game = { kind };
  return h(
    'section.box',
    { 'aria-label': name },
    h(
      'div.felt.lid',
      { class: kind },
      h(
        'div',
        null,
        h('p.eyebrow', null, 'For two players'),
        h('h2', null, name),
        h('p.motto', null, motto),
      ),
      rulesPicture(kind),
    ),
    h(
      'div.box-body',
      null,
      h('p', null, explanation),
      h(
        'div.ways',
        null,
        button('Play the bot', () => startMatch({ game, bot: 'easy' }), {
          look: 'primary',
          icon: 'bot',
        }),
        button('Invite a friend', () => startMatch({ game, private: true }), { icon: 'link' }),
        button('Custom', () => openCustomMatch(kind, 'friend'), { look: 'quiet', icon: 'sliders' }),
      ),
      studyLinks(kind),
      quickPairing(kind),
    ),
  );
}
