/** How often each thing happens in simulated audio, as a share of examples unless its comment says otherwise. */
export const SIMULATION = {
  // Who speaks when. The rest are windows of real meetings.
  nobody: 0.02,
  monologue: 0.14,
  quickExchange: 0.06,
  argument: 0.06,

  // The voices.
  oneCorpus: 0.6,
  /** Of speakers: a change of pitch and pace. */
  speedChange: 0.6,
  /** Of short turns: a drawn-out or hummed syllable in place of a word. */
  backchannel: 0.45,
  /** Of pauses within a turn: an "uh" made from the speaker's own vowel. */
  filler: 0.15,
  /** Of speakers: breaths and room tone from their own recording while they do not speak. */
  idleSounds: 0.6,
  /** Laughs, coughs and breaths, which are not speech. */
  vocalSounds: 0.35,

  // The place.
  room: 0.7,
  /** Of rooms: each speaker has their own distance and reflections. */
  ownPosition: 0.6,
  noise: 0.55,
  noiseEvents: 0.35,
  music: 0.15,
  babble: 0.06,

  // The channel.
  echo: 0.12,
  telephone: 0.2,
  lowPass: 0.16,
  compression: 0.25,
  clipping: 0.08,
  codec: 0.2,

  // Labels, in seconds. Transcribers draw words generously, and do not stop a turn for a short pause.
  labelWidening: 0.04,
  labelGap: 0.4,
  /** The weight of strict labels, which leave pauses out, beside those. */
  strictLabels: 0.15,
};

export type SimulationSettings = typeof SIMULATION;
