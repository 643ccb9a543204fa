// Choices and defaults, apart from the code so that the command line can list them without loading it.

/** Seconds. Half of all real overlaps are shorter than 0.5 s, so both stay small. */
export const DEFAULT_MIN_DURATION = 0.1;
export const DEFAULT_MIN_GAP = 0.1;

export const CHANNEL_MODES = ['auto', 'mix', 'separate'] as const;
/** Whether channels are a mix or one talker each. `auto` listens and decides. */
export type ChannelMode = (typeof CHANNEL_MODES)[number];

/** Seconds, for `cut`. An overlap's edges are its quietest part, so a margin goes with it. */
export const DEFAULT_PADDING = 0.1;
export const DEFAULT_MIN_LENGTH = 0.5;
export const DEFAULT_MAX_PAUSE = 1;

/** For `report`. */
export const DEFAULT_TITLE = 'Overlap report';
export const DEFAULT_CLIP_MEGABYTES = 5;

/** The rate that the detectors work at, in Hz. A decoder that can deliver it saves the resampling. */
export const PREFERRED_RATE = 16_000;
