// On a device that several people use: whose tab is this?

/** @import { Known } from '../../state/pupils.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, isolated } from '../../locales/format.js';
import { savedToken, session, setSecondGuest } from '../../net/session.js';
import { reconnect } from '../../net/socket.js';
import { knownPupils, NOBODY, noteWhoIsHere, switchTo } from '../../state/pupils.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { button, card } from '../../ui/parts.js';
import { navigate, nextOf } from '../../ui/router.js';
import { remembered } from '../../ui/storage.js';

await addStylesheet(new URL('../../styles/classes.css', import.meta.url));

/** @type {View} */
export default function whoPage(page) {
  page.title = t('door.who');

  /** @param {string} id */
  function goOn(id) {
    noteWhoIsHere(id);
    navigate(nextOf(page) ?? '/', { replace: true });
  }

  /** @param {Known} pupil */
  function choose({ id, token }) {
    if (token !== savedToken()) switchTo(token);
    goOn(id);
  }

  /** The browser's own player, unless that is a pupil, who must not get a stranger's work. */
  function chooseNobody() {
    const own = remembered.get('token');
    if (knownPupils().some(({ token }) => token === own)) {
      setSecondGuest(true);
      session.me = null;
      reconnect();
    } else if (savedToken() !== own) switchTo(null);
    goOn(NOBODY);
  }

  return () => {
    const people = knownPupils().filter(
      (pupil, index, all) => all.findIndex(({ token }) => token === pupil.token) === index,
    );
    const label = (/** @type {Known} */ { id, name, title }) =>
      facts(
        isolated(name),
        people.some((other) => other.name === name && other.id !== id) && isolated(title ?? ''),
      );
    const choices = people.map((pupil) =>
      button(label(pupil), () => choose(pupil), { key: pupil.id, icon: 'person' }),
    );
    return h(
      'div.class-door',
      null,
      h('h1', null, t('door.who')),
      card(
        t('door.known'),
        h('p', null, t('door.who_lead')),
        h('div.row', null, choices),
        button(t('door.someone_else'), chooseNobody, { look: 'quiet' }),
      ),
    );
  };
}
