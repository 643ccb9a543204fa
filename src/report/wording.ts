import { bisectRight, cumsum, sum } from 'd3-array';
import type { ConfidenceInterval } from '../evaluation/bootstrap.ts';
import { formatPercent } from '../labels/numbers.ts';
import type { OverlapResult } from '../timeline/types.ts';

/** Such as "42 s", "12 min" or "3 h 05 min". */
export function formatDuration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 600) return `${Math.floor(whole / 60)} min ${String(whole % 60).padStart(2, '0')} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 6000) return `${formatWhole(minutes / 60)} h`;
  return `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, '0')} min`;
}

export const formatLength = (seconds?: number): string => (seconds === undefined ? '–' : `${seconds.toFixed(2)} s`);

export const formatWhole = (count: number): string => Math.round(count).toLocaleString('en');

export const formatInterval = ({ interval }: { interval: ConfidenceInterval }): string =>
  `${formatPercent(interval.low).slice(0, -1)}–${formatPercent(interval.high)}`;

/** Puts "clip2" before "clip10". */
export const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });

/** Which tracks were used, and how far each was moved. */
export const describeTracks = ({ tracks }: OverlapResult): string | undefined =>
  tracks
    ?.map(({ track, name = `track ${track}`, used, reason, offset }) => {
      if (!used) return `${name} left out${reason ? ` (${reason})` : ''}`;
      return offset
        ? `${name} moved ${Math.abs(offset).toFixed(2)} s ${offset > 0 ? 'later' : 'earlier'}`
        : `${name} used`;
    })
    .join(', ');

const FULL_WIDTH = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{Emoji_Presentation}\uff01-\uff60MW]/u;
const BROAD = /[\p{Lu}mw]/u;

/** About the room that text takes, in average Latin letters. There is no font to measure with. */
export const widthOf = (text: string): number =>
  sum(text, (letter) => (FULL_WIDTH.test(letter) ? 2 : BROAD.test(letter) ? 1.4 : 1));

/** Takes out the middle, since file names tend to differ at their ends. `room` is as for `widthOf`. */
export function shorten(text: string, room: number): string {
  if (widthOf(text) <= room) return text;
  const fitting = (letters: string[]) => letters.slice(0, bisectRight(cumsum(letters, widthOf), (room - 2) / 2));
  return `${fitting([...text]).join('')}…${fitting([...text].reverse())
    .reverse()
    .join('')}`;
}

/** Excel reads UTF-8 only after a byte-order mark, which ASCII does not need. */
export const forExcel = (csv: string): string => (/\P{ASCII}/u.test(csv) ? `\ufeff${csv}` : csv);
