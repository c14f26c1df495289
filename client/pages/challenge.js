// Choosing the terms of a challenge to one player.

/** @import { Profile } from '../protocol.js' */
/** @import { View } from '../ui/router.js' */
import { FIRST_KIND, GAMES } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { api } from '../net/api.js';
import { session } from '../net/session.js';
import { deadEnd } from '../panels/dead-end.js';
import { createChallengeForm } from '../panels/match-form.js';
import { cannotAnswer, nameOf, playerMarks } from '../panels/players.js';
import { fetched } from '../state/loading.js';
import { h } from '../ui/dom.js';
import { pageHead } from '../ui/parts.js';
import { readKind } from './address.js';

/** @type {View} */
export default function challengePage(page) {
  const engine = readKind(page.query.get('engine'));
  const kind = engine ?? readKind(page.query.get('game')) ?? FIRST_KIND;
  const about = () =>
    engine ? t('challenge.engine', { game: GAMES[kind].name() }) : t('challenge.about');
  const loaded = fetched(async () => {
    const { player, gone } = /** @type {Profile} */ (await api(`players/${page.params.id}`));
    const options = { kind, isPrivate: page.query.has('private'), isForEngine: Boolean(engine) };
    return { player: { ...player, gone }, form: createChallengeForm(player, options) };
  }, page.signal);

  /** @param {string} problem */
  function nobody(problem) {
    page.title = t('challenge.none');
    return deadEnd(page.title, problem);
  }

  return () =>
    loaded(({ player, form }) => {
      if (player.id === session.me?.id) return nobody(t('error.own_challenge'));
      if (cannotAnswer(player))
        return nobody(player.gone ? t('error.opponent_gone') : t('block.done'));
      page.title = t('challenge.title', { name: isolated(nameOf(player)) });
      return h(
        'div.challenge',
        null,
        pageHead([page.title, ' ', playerMarks(player)], about()),
        h('div.card', null, form()),
      );
    }, nobody);
}
