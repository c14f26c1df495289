// Pages about the tournament whose id or code is in their address.

/** @import { TournamentView } from '../../protocol.js' */
/** @import { Contest } from '../../state/tournaments.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Page, View } from '../../ui/router.js' */
import { GAMES } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { deadEnd } from '../../panels/dead-end.js';
import { createCodeBox } from '../../panels/join-code.js';
import { titleOf } from '../../panels/tournament.js';
import { fetched } from '../../state/loading.js';
import { findTournament, followTournament } from '../../state/tournaments.js';
import { loading } from '../../ui/parts.js';
import { rewriteAddress } from '../../ui/router.js';
import { readId } from '../ids.js';

/**
 * @param {string} suffix What follows the id in the page's path.
 * @param {(page: Page, contest: Contest) => (view: TournamentView) => Child} create
 * @returns {View}
 */
export function tournamentPage(suffix, create) {
  return (page) => {
    page.title = t('tournament.label');
    const codeBox = createCodeBox(page.signal);
    const missing = (/** @type {string} */ why) => deadEnd(t('tournament.none'), why, codeBox());

    /** @param {string} id */
    function open(id) {
      // A code ends with its tournament, so it is not left to be bookmarked.
      if (id !== page.params.id) rewriteAddress(`/tournament/${id}${suffix}`);
      const contest = followTournament(id, page.signal);
      const draw = create(page, contest);
      return () => {
        const { view, problem } = contest;
        if (!view) return problem ? missing(problem) : loading();
        if (!(view.kind in GAMES)) return deadEnd(t('tournament.none'), t('match.unknown_game'));
        page.title = titleOf(view);
        return draw(view);
      };
    }

    const named = page.params.id ?? '';
    const id = readId(named);
    if (id) return open(id);
    const code = named.replace(/%[\da-f]{2}|\D/gi, '');
    if (code.length !== 6) return () => missing(t('link.incomplete'));
    const found = fetched(async () => {
      const tournament = await findTournament(code);
      return page.signal.aborted ? loading : open(tournament);
    }, page.signal);
    return () => found((draw) => draw(), missing);
  };
}
