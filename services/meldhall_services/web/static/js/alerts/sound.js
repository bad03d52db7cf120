/** Two soft notes, made on the spot. */

import { isOn } from "./settings.js";

const NOTES = [659.25, 880]; // hertz
const VOLUME = 0.07;
const APART_S = 0.11;
const LENGTH_S = 0.35;
const TOO_LATE_MS = 1_000;

/** @type {AudioContext | undefined} */
let context;
let resting = 0;

export function chime() {
  if (!("AudioContext" in window)) return;
  const asked = performance.now();
  // A browser that forbids sound answers only at the next tap, when the sound would mean nothing.
  wake((audio) => performance.now() - asked < TOO_LATE_MS && NOTES.forEach((pitch, at) => void play(audio, pitch, at)));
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
      resting = setTimeout(() => audio.suspend(), 1_000);
    },
    () => "there is no speaker",
  );
}

/** @param {AudioContext} audio @param {number} frequency @param {number} index */
function play(audio, frequency, index) {
  const start = audio.currentTime + index * APART_S;
  const [tone, level] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
  level.gain.setValueAtTime(0, start).linearRampToValueAtTime(VOLUME, start + 0.015);
  level.gain.exponentialRampToValueAtTime(0.0001, start + LENGTH_S);
  tone.connect(level).connect(audio.destination);
  tone.start(start);
  tone.stop(start + LENGTH_S);
}

// Safari lets a page sound only if its audio was first started during a tap.
if ("GestureEvent" in window) addEventListener("click", () => isOn("sound") && wake(() => {}), { once: true });
