// The page's sounds, synthesised from a few sine tones each.

import { remembered } from './storage.js';

/** Each tone is its pitch in hertz, then its start and length in seconds, then its volume. */
const SOUNDS = /** @satisfies {Record<string, [number, number, number, number][]>} */ ({
  move: [
    [210, 0, 0.09, 0.35],
    [840, 0, 0.035, 0.14],
  ],
  turn: [
    [260, 0, 0.09, 0.3],
    [784, 0.07, 0.3, 0.12],
  ],
  start: [
    [523, 0, 0.25, 0.14],
    [784, 0.12, 0.4, 0.14],
  ],
  wanted: [
    [880, 0, 0.35, 0.1],
    [1175, 0.14, 0.6, 0.1],
  ],
  low: [
    [988, 0, 0.09, 0.16],
    [988, 0.16, 0.09, 0.16],
    [988, 0.32, 0.09, 0.16],
  ],
  won: [
    [523, 0, 0.3, 0.14],
    [659, 0.11, 0.3, 0.14],
    [784, 0.22, 0.3, 0.14],
    [1047, 0.33, 0.7, 0.14],
  ],
  /** Follows on from `won`. */
  triumph: [
    [784, 0.7, 0.16, 0.12],
    [1047, 0.85, 0.16, 0.12],
    [1319, 1, 1.3, 0.1],
    [1047, 1, 1.3, 0.08],
    [523, 1, 1.3, 0.1],
  ],
  ended: [
    [392, 0, 0.35, 0.16],
    [294, 0.18, 0.6, 0.16],
  ],
});

/** @type {AudioContext | null} */
let audio = null;

// Browsers let a page make sound only once it has been touched.
for (const gesture of ['pointerup', 'keydown']) {
  addEventListener(gesture, () => soundIsOn() && wakeAudio(), { capture: true });
}

document.addEventListener('visibilitychange', () => audio && !document.hidden && wakeAudio());

function wakeAudio() {
  audio ??= new AudioContext();
  // After a screen lock, iOS calls it `interrupted`. It may refuse until the next touch.
  if (audio.state !== 'running') audio.resume().catch(() => null);
}

export function soundIsOn() {
  return remembered.get('sound') !== 'off';
}

export function toggleSound() {
  remembered.set('sound', soundIsOn() ? 'off' : null);
  if (soundIsOn()) wakeAudio();
  playSound('turn');
}

/** @param {keyof typeof SOUNDS} name */
export function playSound(name) {
  if (!audio || !soundIsOn()) return;
  for (const [frequency, delay, length, volume] of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const tone = new OscillatorNode(audio, { frequency });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(0, start);
    envelope.gain.linearRampToValueAtTime(volume, start + 0.004);
    envelope.gain.exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(envelope).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}
