// The solver's reasons, led by the one sentence that matters. The rest is folded away.

/** @import { Kind, Sentence } from '../protocol.js' */
/** @import { Rewordings } from '../locales/catalogue.js' */
import { GAMES } from '../games/index.js';
import { fromServer, t } from '../locales/catalogue.js';
import { h } from '../ui/dom.js';

/**
 * The leading sentence. As a scene's `about`, it has the board point at what it names.
 * @param {Kind} kind
 * @param {Sentence[] | undefined} sentences
 */
export function leadOf(kind, sentences = []) {
  const found = GAMES[kind].reasons.leads.flatMap((start) =>
    sentences.filter(({ key }) => key.startsWith(start)),
  );
  return found[0] ?? sentences[0];
}

/**
 * Each sentence in words. If a newer server's are not all known, its English is one of them.
 * @param {Sentence[]} sentences
 * @param {string} english
 * @param {Rewordings} [instead]
 */
export function inWords(sentences, english, instead) {
  const each = sentences.map((sentence) => fromServer([sentence], '', instead));
  return each.length > 0 && each.every(Boolean) ? each : [english];
}

/** @param {string[]} words */
export function sentenceList(words) {
  return h(
    'ul.sentences',
    null,
    words.map((text) => h('li', null, text, ' ')),
  );
}

/**
 * @param {Kind} kind
 * @param {Sentence[]} sentences
 * @param {string} english
 */
export function leadWords(kind, sentences, english) {
  const lead = leadOf(kind, sentences);
  return fromServer(lead && [lead], english, GAMES[kind].reasons.asLead);
}

/**
 * @param {Kind} kind
 * @param {Sentence[]} sentences
 * @param {string} english
 */
export function explanation(kind, sentences, english) {
  const lead = leadWords(kind, sentences, english);
  const all = inWords(sentences, english);
  return h(
    'div.explanation',
    null,
    h('p.gist', null, lead),
    // In full, since each sentence leans on the one before.
    all.length > 1 &&
      h('details', null, h('summary', null, t('explanation.in_full')), sentenceList(all)),
  );
}
