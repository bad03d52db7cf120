/** Soft notes and the swish of a card, made on the spot. */

import { isOn } from "./settings.js";

const CHIME = [659.25, 880]; // hertz
const VOLUME = 0.07;
const NOTE_S = 0.35;
const SWISH_S = 0.07;
const TOO_LATE_MS = 1_000;
const REST_AFTER_MS = 2_500;

/** @type {AudioContext | undefined} */
let context;
let resting = 0;

/** The alert for a turn. */
export function chime() {
  notes(CHIME, 0.11);
}

/** @param {number[]} pitches in hertz @param {number} apart in seconds @param {number} [loudness] as a share of the chime's */
export function notes(pitches, apart, loudness = 1) {
  promptly((audio) => {
    pitches.forEach((frequency, index) => {
      sound(audio, new OscillatorNode(audio, { frequency }), index * apart, NOTE_S, loudness);
    });
  });
}

/** A card on cloth is a short burst of noise. @param {number} count @param {number} apart in seconds */
export function swishes(count, apart) {
  promptly((audio) => {
    const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * SWISH_S), audio.sampleRate);
    const samples = buffer.getChannelData(0);
    // Each sample follows the last, which takes the hiss out.
    for (let at = 1; at < samples.length; at++) samples[at] = 0.7 * samples[at - 1] + 0.5 * (Math.random() * 2 - 1);
    for (let index = 0; index < count; index++) {
      sound(audio, new AudioBufferSourceNode(audio, { buffer }), index * apart, SWISH_S, 1);
    }
  });
}

/** A browser that forbids sound answers only at the next tap, when the sound would mean nothing. @param {(audio: AudioContext) => void} use */
function promptly(use) {
  if (!("AudioContext" in window)) return;
  const asked = performance.now();
  wake((audio) => performance.now() - asked < TOO_LATE_MS && use(audio));
}

/** The device's speaker is let go again afterwards. @param {(audio: AudioContext) => void} use */
function wake(use) {
  context ??= new AudioContext();
  const audio = context;
  clearTimeout(resting);
  audio.resume().then(
    () => {
      use(audio);
      clearTimeout(resting);
      resting = setTimeout(() => audio.suspend(), REST_AFTER_MS);
    },
    () => "there is no speaker",
  );
}

/** @param {AudioContext} audio @param {AudioScheduledSourceNode} source @param {number} delay @param {number} length @param {number} loudness */
function sound(audio, source, delay, length, loudness) {
  const start = audio.currentTime + delay;
  const level = new GainNode(audio, { gain: 0 });
  level.gain.setValueAtTime(0, start).linearRampToValueAtTime(VOLUME * loudness, start + 0.015);
  level.gain.exponentialRampToValueAtTime(0.0001, start + length);
  source.connect(level).connect(audio.destination);
  source.start(start);
  source.stop(start + length);
}

// Safari lets a page sound only if its audio was first started during a tap.
if ("GestureEvent" in window) {
  addEventListener("click", () => (isOn("sound") || isOn("cards")) && wake(() => {}), { once: true });
}
