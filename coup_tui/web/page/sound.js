// Short tunes, made on the spot. A browser allows sound only after a first tap.

import { parts } from "./state.js";

/** In hertz, by the tone of what is shown. @type {Record<string, number[]>} */
const TUNES = { asked: [659, 880], gold: [392, 523, 659], good: [523, 784], danger: [233, 175] };
const NOTE = 0.11; // seconds

/** @type {AudioContext | undefined} */
let audio;

export function allowSound() {
  if (!audio && window.AudioContext) audio = new AudioContext();
  audio?.resume().catch(() => {});
}

/** @param {string} name */
export function play(name) {
  if (!(audio?.state === "running" && parts.hasSound)) return;
  for (const [place, pitch] of (TUNES[name] || []).entries()) {
    const start = audio.currentTime + place * NOTE;
    const voice = audio.createOscillator();
    const volume = audio.createGain();
    voice.type = "triangle";
    voice.frequency.value = pitch;
    volume.gain.setValueAtTime(0.18, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 3 * NOTE);
    voice.connect(volume).connect(audio.destination);
    voice.start(start);
    voice.stop(start + 3 * NOTE);
  }
}

export function buzz() {
  if (audio) navigator.vibrate?.(60);
}
