import { UsageError } from '../errors.ts';

const MAX_SPEAKERS = 100;

export interface SpeakerCount {
  readonly least: number;
  readonly most: number;
}

/** Reads 3, "3", "2-4" or "auto". */
export function parseSpeakerCount(speakers: number | string = 'auto'): SpeakerCount {
  const text = String(speakers).trim().toLowerCase();
  if (text === 'auto') return { least: 1, most: MAX_SPEAKERS };
  const [, from, to = from] = /^(\d+)(?:\s*[-–]\s*(\d+))?$/.exec(text) ?? [];
  const [least, most] = [Number(from), Number(to)];
  if (least >= 1 && least <= most && most <= MAX_SPEAKERS) return { least, most };
  throw new UsageError(
    `speakers must be a count up to ${MAX_SPEAKERS}, a range such as 2-4, or auto, not "${speakers}"`,
  );
}
