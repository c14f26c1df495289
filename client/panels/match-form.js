// The dialog that starts a match with anyone, and the form that challenges one player.

/** @import { Kind, Player } from '../protocol.js' */
/** @import { Opponent } from '../state/terms.js' */
/** @import { Read } from '../ui/forms.js' */
import { GAMES } from '../games/index.js';
import { openingQuery, pathOf } from '../games/line.js';
import { sentenceGap, t } from '../locales/catalogue.js';
import { session } from '../net/session.js';
import { accountPath } from '../net/signed-out.js';
import { chosenDifficulty } from '../state/difficulty.js';
import { seek } from '../state/lobby.js';
import { challenge, createMatch } from '../state/starting.js';
import { lastOpponent, lastTerms, plainTerms, rememberTerms } from '../state/terms.js';
import { closeDialog, openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { checkbox, createForm, segmented } from '../ui/forms.js';
import { navigate } from '../ui/router.js';
import { gameChoice } from './game-fields.js';
import { levelChoice, rememberLevel, usualLevel } from './levels.js';
import { createTermsFields } from './terms-fields.js';

/** @param {Opponent} opponent */
function choicesFor(opponent) {
  const terms = lastTerms(opponent);
  const mayBeRated = () => Boolean(session.me?.account) && ['friend', 'anyone'].includes(opponent);
  return { opponent, terms, fields: createTermsFields(terms, mayBeRated) };
}

/** @param {Kind} kind */
export function openMatchDialog(kind) {
  let chosen = choicesFor(lastOpponent());
  const isSearch = () => chosen.opponent === 'anyone' && chosen.fields.isPlain();
  const keep = () => rememberTerms(chosen.opponent, chosen.terms);

  /** @param {Read} read */
  async function begin(read) {
    const { opponent, fields } = chosen;
    if (opponent === 'here') {
      const line = await fields.line(kind, read).finally(keep);
      return isOpen() && navigate(pathOf('/local', line, openingQuery(line.moves.length)));
    }
    const terms = await fields.read(kind, read).finally(keep);
    if (!isSearch()) {
      const bot = opponent === 'bot' ? usualLevel() : null;
      return createMatch({ ...terms, bot, private: opponent === 'friend' });
    }
    const { clock, rated, duel } = terms;
    closeDialog();
    return seek({ kind, clock, rated, duel, difficulty: chosenDifficulty() });
  }

  function about() {
    switch (chosen.opponent) {
      case 'friend':
        return t('custom.friend_about');
      case 'anyone':
        return [
          isSearch() ? t('custom.search_about') : t('custom.open_about'),
          sentenceGap(),
          !session.me?.account &&
            h('a', { href: `#${accountPath()}` }, t('pairing.sign_in_for_ratings')),
        ];
      case 'bot':
        return h('a', { href: `#/play/${kind}` }, t('custom.look_first'));
      case 'here':
        return t('custom.here_about');
    }
  }

  const form = createForm(begin);
  const opponentChoice = () =>
    segmented(
      t('custom.opponent'),
      [
        [t('custom.friend'), 'friend'],
        [t('custom.anyone'), 'anyone'],
        [t('custom.bot'), 'bot'],
        [t('custom.here'), 'here'],
      ],
      chosen.opponent,
      (/** @type {Opponent} */ opponent) => {
        chosen = choicesFor(opponent);
      },
    );
  /** @type {() => boolean} */
  const isOpen = openDialog(t('custom.title', { game: GAMES[kind].name() }), () =>
    h(
      'div.match-form',
      { onchange: keep },
      form(isSearch() ? t('custom.search') : t('custom.submit'), [
        opponentChoice(),
        h('p.hint', { key: 'about' }, about()),
        chosen.opponent === 'bot' && levelChoice(t('level.legend'), usualLevel(), rememberLevel),
        chosen.opponent === 'here' ? chosen.fields.drawStart(kind) : chosen.fields.draw(kind),
      ]),
    ),
  );
}

/**
 * @param {Player} player
 * @param {{ kind: Kind, isPrivate: boolean, isForEngine: boolean }} options An engine takes only its
 *   own game, unrated.
 */
export function createChallengeForm(player, { kind, isPrivate, isForEngine }) {
  const mayBeRated = () => !isForEngine && Boolean(session.me?.account && player.account);
  const fields = createTermsFields(plainTerms(), mayBeRated);
  const form = createForm(async (read) =>
    challenge(player.id, { ...(await fields.read(kind, read)), private: isPrivate }),
  );
  return () =>
    form(t('challenge.submit'), [
      !isForEngine &&
        gameChoice(kind, (other) => {
          kind = other;
        }),
      fields.draw(kind),
      checkbox(t('challenge.public'), !isPrivate, (isPublic) => {
        isPrivate = !isPublic;
      }),
    ]);
}
