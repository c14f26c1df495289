// The form that makes a tournament.

/** @import { Format, TimeControl } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
import { FIRST_KIND } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { number } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { difficultyField } from '../../panels/difficulty.js';
import { gameChoice } from '../../panels/game-fields.js';
import { clockName } from '../../panels/players.js';
import { chosenDifficulty } from '../../state/difficulty.js';
import { randomKey } from '../../state/starting.js';
import { openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { checkbox, createForm, field, segmented } from '../../ui/forms.js';
import { navigate } from '../../ui/router.js';

/** @type {TimeControl} */
const USUAL_CLOCK = { initial_ms: 60_000, increment_ms: 2000 };
const CLOCKS = [
  { initial_ms: 30_000, increment_ms: 1000 },
  USUAL_CLOCK,
  { initial_ms: 180_000, increment_ms: 2000 },
  { initial_ms: 300_000, increment_ms: 5000 },
];
const MINUTES = [5, 10, 15, 20, 30, 45, 60, 90];
const MEETINGS = [1, 2, 3, 5, 10, 20];
const LONGEST_TITLE = 60;

/** @param {string} text A local date and time, or nothing. */
function readStart(text) {
  if (!text) return null;
  const at = new Date(text).getTime();
  if (!(at > Date.now())) throw new Error(t('host.start_is_past'));
  return at;
}

/** @param {AbortSignal} signal */
export function openHostForm(signal) {
  const chosen = {
    kind: FIRST_KIND,
    format: /** @type {Format} */ ('arena'),
    clock: USUAL_CLOCK,
    minutes: 15,
    meetings: 1,
    private: false,
    rated: false,
    engines: false,
  };

  /**
   * @template {keyof typeof chosen} K
   * @param {K} name
   */
  const set = (name) => (/** @type {(typeof chosen)[K]} */ value) => {
    chosen[name] = value;
  };

  /**
   * @param {'minutes' | 'meetings'} name
   * @param {string} legend
   * @param {number[]} values
   */
  const amount = (name, legend, values) =>
    segmented(
      legend,
      values.map((value) => [number(value), value]),
      chosen[name],
      set(name),
    );

  const form = createForm(async (read) => {
    const { kind, minutes, meetings, ...terms } = chosen;
    /** @type {MessageOf<'tournament'>} */
    const { tournament } = await request({
      type: 'host',
      key: randomKey(),
      game: { kind },
      difficulty: chosenDifficulty(),
      title: read('title').trim() || null,
      starts_at: readStart(read('start')),
      ...terms,
      ...(terms.format === 'arena' ? { duration_ms: minutes * 60_000 } : { meetings }),
    });
    if (!signal.aborted) navigate(`/tournament/${tournament}`);
  });

  const options = () =>
    h(
      'details.host-options',
      null,
      h('summary', null, t('host.options')),
      h(
        'div.form',
        null,
        field(t('host.name'), { name: 'title', required: false, maxlength: LONGEST_TITLE }),
        field(t('host.start'), { name: 'start', required: false, type: 'datetime-local' }),
        checkbox(t('host.private'), chosen.private, set('private')),
        checkbox(t('host.rated'), chosen.rated, set('rated')),
        checkbox(t('host.engines'), chosen.engines, set('engines')),
      ),
    );

  openDialog(t('host.title'), () => {
    const isArena = chosen.format === 'arena';
    const fields = [
      gameChoice(chosen.kind, set('kind')),
      segmented(
        t('host.format'),
        [
          [t('host.arena'), /** @type {Format} */ ('arena')],
          [t('host.round_robin'), 'round_robin'],
        ],
        chosen.format,
        set('format'),
      ),
      h('p.hint.host-hint', null, isArena ? t('host.about_arena') : t('host.about_round_robin')),
      difficultyField(),
      segmented(
        t('host.clock'),
        CLOCKS.map((clock) => [clockName(clock), clock]),
        chosen.clock,
        set('clock'),
      ),
      isArena
        ? amount('minutes', t('host.minutes'), MINUTES)
        : amount('meetings', t('host.meetings'), MEETINGS),
      options(),
    ];
    return h('div.host-form', { 'data-shows': 'host-form' }, form(t('host.submit'), fields));
  });
}
