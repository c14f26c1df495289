import { GAMES, isKnown, KINDS } from './games/index.js';
import { loadCatalogue, loadLaterSentences } from './locales/catalogue.js';
import { connect } from './net/socket.js';
import { resolveRoute } from './pages/routes.js';
import { shell } from './pages/shell.js';
import { startAlerts } from './panels/inbox/alerts.js';
import { watchAttendance } from './state/at-device.js';
import { startFairPlay } from './state/fair-play.js';
import { admitItems } from './state/inbox.js';
import { resumeSeek } from './state/lobby.js';
import { startHandingIn } from './state/progress.js';
import { keepPupilsTrue } from './state/pupils.js';
import { followRedactions } from './state/redactions.js';
import { startLeading } from './state/tournament-legs.js';
import { addStylesheet, mount } from './ui/dom.js';
import { startRouter } from './ui/router.js';
import { embedded } from './ui/storage.js';

/** @param {string} language */
async function start(language) {
  const styled = Promise.all(KINDS.map((kind) => addStylesheet(GAMES[kind].stylesheet)));
  await loadCatalogue(language);
  startFairPlay();
  if (embedded) {
    const [{ showEmbedded }] = await Promise.all([
      import('./pages/embed.js'),
      styled,
      loadLaterSentences(),
    ]);
    connect();
    return showEmbedded(embedded);
  }
  admitItems(isKnown);
  startAlerts();
  startHandingIn(KINDS);
  followRedactions();
  keepPupilsTrue(new AbortController().signal);
  watchAttendance();
  connect();
  await styled;
  mount(document.body, shell);
  startRouter(resolveRoute);
  startLeading();
  resumeSeek();
}

// `welcome.js` chooses none for a browser that is too old.
const { language } = document.documentElement.dataset;
if (language) start(language);
