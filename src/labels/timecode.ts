// SMPTE timecode, in which video editors count.
import { UsageError } from '../errors.ts';
import type { FormatOptions } from './format.ts';
import { twoDigits } from './numbers.ts';

/** That of a new project in Resolve. Its frame numbers are valid at every other usual rate too. */
const DEFAULT_FRAME_RATE = 24;
const MAX_FRAME_RATE = 120;
const NTSC_SLOWDOWN = 1000 / 1001;

/** A timeline's frames. */
export class FrameClock {
  /** The frames in a second of timecode: 30 at 29.97. */
  readonly base: number;
  readonly isNtsc: boolean;
  /** Drop-frame timecode skips this many frame numbers at the start of each minute but every tenth. */
  readonly dropped: number;
  /** The frame at which the recording starts. */
  readonly first: number;

  constructor({ frameRate = DEFAULT_FRAME_RATE, startTimecode = '00:00:00:00' }: FormatOptions) {
    const [, digits = '', drops] = /^(\d+(?:[.,]\d+)?) ?(?:(df)|ndf)?$/i.exec(String(frameRate).trim()) ?? [];
    const rate = Number(digits.replace(',', '.'));
    this.base = Math.round(rate);
    this.isNtsc = rate !== this.base;
    const isKnown = !this.isNtsc || Math.abs(rate - this.base * NTSC_SLOWDOWN) < 0.005;
    if (rate < 1 || rate > MAX_FRAME_RATE || !isKnown || (drops && !(this.isNtsc && this.base % 30 === 0))) {
      throw new UsageError(`"${frameRate}" is not a frame rate such as 23.976, 24, 25, 29.97, 29.97df or 60`);
    }
    this.dropped = drops ? this.base / 15 : 0;
    this.first = this.#frameOf(startTimecode);
  }

  /** The nearest frame, counted from the recording's start. */
  framesIn(seconds: number): number {
    return Math.round(seconds * this.base * (this.isNtsc ? NTSC_SLOWDOWN : 1));
  }

  /** Such as "01:00:03:12", for a frame that is counted from the recording's start. */
  timecodeOf(frame: number): string {
    const { base, dropped } = this;
    const tenMinutes = 600 * base - 9 * dropped;
    const count = this.first + frame;
    const minutesIntoTen = Math.max(0, Math.floor(((count % tenMinutes) - dropped) / (60 * base - dropped)));
    const number = count + dropped * (9 * Math.floor(count / tenMinutes) + minutesIntoTen);
    const seconds = Math.floor(number / base);
    const clock = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
    return `${clock.map(twoDigits).join(':')}${dropped ? ';' : ':'}${twoDigits(number % base)}`;
  }

  #frameOf(timecode: string): number {
    const fields = /^(\d\d?)[:;]([0-5]\d)[:;]([0-5]\d)[:;.](\d{2,3})$/.exec(timecode.trim())?.slice(1) ?? [];
    const [hours, minutes, seconds, frames] = fields.map(Number);
    if (!(frames < this.base)) throw new UsageError(`"${timecode}" is not a timecode such as 01:00:00:00`);
    const allMinutes = 60 * hours + minutes;
    return (60 * allMinutes + seconds) * this.base + frames - this.dropped * (allMinutes - Math.floor(allMinutes / 10));
  }
}
