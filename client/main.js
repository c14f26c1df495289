import { GAMES, isKnown, KINDS } from './games/index.js';
import { loadCatalogue } from './locales/catalogue.js';
import { connect } from './net/socket.js';
import { resolveRoute } from './pages/routes.js';
import { shell } from './pages/shell.js';
import { startAlerts } from './panels/inbox/alerts.js';
import { admitItems } from './state/inbox.js';
import { startLeading } from './state/tournament-legs.js';
import { addStylesheet, mount } from './ui/dom.js';
import { startRouter } from './ui/router.js';

await loadCatalogue();
admitItems(isKnown);
startAlerts();
connect();
await Promise.all(KINDS.map((kind) => addStylesheet(GAMES[kind].stylesheet)));
mount(document.body, shell);
startRouter(resolveRoute);
startLeading();
