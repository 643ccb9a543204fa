import { percentile, type Sound } from './sound.ts';

/** One speaker's recordings, joined. */
export interface Voice extends Sound {
  /** 1 in each frame of speech. */
  speaking: Uint8Array;
  speechFrames: number;
  /** How far the background lies under the speech, in dB. */
  clearance: number;
  /** Its embedding, in a run that starts from a speaker network. */
  print?: Float32Array;
}

const NEIGHBOURHOOD_FRAMES = 100;
/** The closure of a plosive is no pause. */
const LONGEST_CLOSURE_FRAMES = 10;
const SHORTEST_VOWEL_FRAMES = 5;

/** Finds the speech: runs of frames near the local peak, of which some are as loud and long as a vowel. */
export function voiceOf(sound: Sound): Voice {
  const { levels } = sound;
  const background = percentile(
    levels.filter((level) => level > -70),
    0.06,
  );
  const blockPeaks = Array.from({ length: Math.ceil(levels.length / NEIGHBOURHOOD_FRAMES) }, (_, block) =>
    Math.max(...levels.subarray(Math.max(0, block - 1) * NEIGHBOURHOOD_FRAMES, (block + 2) * NEIGHBOURHOOD_FRAMES)),
  );

  const speaking = new Uint8Array(new SharedArrayBuffer(levels.length));
  let run: { start: number; end: number; loudFrames: number } | undefined;
  for (let frame = 0; frame <= levels.length + LONGEST_CLOSURE_FRAMES; frame++) {
    const peak = Math.max(blockPeaks[Math.floor(frame / NEIGHBOURHOOD_FRAMES)], -4);
    if (levels[frame] > Math.max(peak - 32, Math.min(background + 8, peak - 20))) {
      run ??= { start: frame, end: frame, loudFrames: 0 };
      run.end = frame + 1;
      if (levels[frame] > peak - 17) run.loudFrames++;
    } else if (run && frame - run.end >= LONGEST_CLOSURE_FRAMES) {
      if (run.loudFrames >= SHORTEST_VOWEL_FRAMES) speaking.fill(1, run.start, run.end);
      run = undefined;
    }
  }
  return { ...sound, speaking, speechFrames: speaking.reduce((sum, flag) => sum + flag, 0), clearance: -background };
}

/** The first frame from `from` on that is, or is not, speech; the voice's length if there is none. */
export function nextFrame({ speaking }: Voice, from: number, isSpeech: boolean): number {
  const found = speaking.indexOf(Number(isSpeech), from);
  return found < 0 ? speaking.length : found;
}

/** The frame in [from, to] at which a cut is least heard. */
export function quietestFrame({ levels }: Voice, from: number, to: number): number {
  const around = (frame: number) => levels[frame - 1] + levels[frame] + levels[frame + 1];
  const last = levels.length - 2;
  let best = Math.min(Math.max(from, 1), last);
  for (let frame = best + 1; frame <= Math.min(to, last); frame++) if (around(frame) < around(best)) best = frame;
  return best;
}
