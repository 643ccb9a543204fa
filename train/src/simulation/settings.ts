/** How often each thing happens in simulated audio, as a share of examples unless its comment says otherwise. */
export const SIMULATION = {
  // Real recordings in place of simulated ones, in a run that starts from weights.
  /** The user's own. */
  own: 0.3,
  /** The corpus's unscripted talk as it is, where all that is known is that it has one talker. */
  monologues: 0.07,
  /** Of recordings with one talker: the example lies around a false alarm. */
  mining: 0.5,

  /** One talker amid what is easily taken for a second, by `AMID_LOOK_ALIKES`. */
  lookAlikes: 0.16,

  // Who speaks when. The rest are windows of real meetings.
  nobody: 0.03,
  monologue: 0.13,
  quickExchange: 0.05,
  argument: 0.06,
  /** Of short turns: the others pause for it. */
  givingWay: 0.12,

  // The voices.
  /** The speakers talk without a script. */
  unscripted: 0.1,
  oneCorpus: 0.6,
  /** Two of the speakers are one voice, played faster and slower. */
  twins: 0.25,
  /** Of speakers: a change of pitch and pace. */
  speedChange: 0.9,
  /** Standard deviations between speakers, in dB. */
  colourSpread: 3,
  speakerLevelSpread: 4,
  /** Standard deviations from phrase to phrase: of the pitch as a ratio, and of the level in dB. */
  pitchSpread: 0.05,
  levelSpread: 2.5,

  // Turning read speech into talk.
  /** Of phrases: sped up at the same pitch, by up to `fastestTempo`. */
  hurry: 0.45,
  fastestTempo: 1.6,
  /** Of turns: the pauses are cut out. */
  fluentTurn: 0.3,
  /** Of pauses within a turn: up to a second long. */
  hesitation: 0.12,
  /** Of pauses within a turn: an "uh" made from the speaker's own vowel. */
  filler: 0.15,
  /** Short turns against long ones, in dB. */
  shortTurnLevel: -3,
  /** Of short turns: a recorded interjection, or else a drawn-out or hummed syllable, in place of a word. */
  interjection: 0.07,
  backchannel: 0.45,

  // Human sounds that are not speech.
  /** Of speakers: breaths and room tone from their own recording. */
  idleSounds: 0.5,
  /** Of speakers: a synthetic laugh. */
  laughter: 0.04,
  /** Recorded laughs, coughs and breaths. */
  vocalSounds: 0.22,

  // The place.
  room: 0.7,
  /** A hall in place of a room, with over 1 s of reverberation. */
  hall: 0.02,
  /** Reverberation against direct sound, in dB. */
  driestRoom: -24,
  wettestRoom: 5,
  /** Of rooms: each speaker has their own distance and reflections. */
  ownPosition: 0.6,
  noise: 0.4,
  noiseEvents: 0.35,
  music: 0.18,
  babble: 0.04,
  /** Ring and busy tones, alarms, sirens and tunes. */
  tones: 0.03,
  /** A voice 30 dB or more down, as from the next room, which counts as nobody. */
  faintVoice: 0.02,

  // The channel.
  /** Of the speaker network's chunks: all examples share a place and a line, as the voices that it must tell apart do. */
  oneRecording: 0.7,
  echo: 0.12,
  telephone: 0.2,
  lowPass: 0.16,
  compression: 0.3,
  clipping: 0.08,
  /** Imitated, and through ffmpeg. */
  codec: 0.1,
  realCodec: 0.3,
  companding: 0.1,
  gate: 0.1,

  /** What a false alarm costs beyond its share of the loss. Only for examples with one talker at most. */
  falseAlarmWeight: 0,
  /** Transcribers differ in how many seconds they add around words, and in how long a pause they count as speech. */
  labels: [
    { widening: 0, gap: 0, weight: 0.17 },
    { widening: 0.04, gap: 0.4, weight: 0.38 },
    { widening: 0.1, gap: 0.9, weight: 0.45 },
  ],
};

export type SimulationSettings = typeof SIMULATION;

/** These are rare, and so is overlap where they occur. Mixed evenly into all talk, they would blur the real thing. */
export const AMID_LOOK_ALIKES = {
  nobody: 0.1,
  monologue: 0.9,
  falseAlarmWeight: 3,
  hall: 0.3,
  tones: 0.3,
  faintVoice: 0.2,
  echo: 0.2,
  noise: 0.5,
  noiseEvents: 0.5,
  music: 0.25,
  compression: 0.5,
} satisfies Partial<SimulationSettings>;
