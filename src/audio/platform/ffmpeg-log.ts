import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

/** ffmpeg's messages that have a plainer wording. The first that matches is the cause. */
const REASONS: [RegExp, string][] = [
  [/Format not on whitelist/, 'not audio in a known format (playlists and images are not opened)'],
  [/moov atom not found/, 'the MP4 has no index, so it was cut short or is not finished'],
  [/matches no streams/, 'there is no audio track'],
  [
    /Invalid data found|End of file|Invalid argument|Cannot determine format/,
    'not audio in a known format, or damaged',
  ],
];
const LOSSLESS = /^(pcm_|alac|flac|ape|wavpack|tta|tak|shorten|truehd|mlp|wmalossless)/;
/** A stated duration counts the encoder's delay and padding too. */
const DURATION_SLACK_SECONDS = 0.3;

/** What ffmpeg says of its input, under `-loglevel level+info`. */
export class FfmpegLog {
  /** Resolves once the fields below are set. */
  readonly described: Promise<void>;
  format: string | undefined;
  duration: number | undefined;
  bitDepth: number | undefined;
  readonly audioTracks: { name?: string; language?: string }[] = [];
  #inAudio = false;
  #streamCount = 0;
  #audioSeen = false;
  #durationIsGuess = false;
  #cutShort = false;
  #plainReason: string | undefined;
  #firstError: string | undefined;

  constructor(stderr: Readable) {
    this.described = new Promise((resolve) => {
      let describing = true;
      createInterface({ input: stderr })
        .on('close', resolve)
        .on('line', (line) => {
          const [, level, text = ''] = /^(?:\[[^\]]+ @ [^\]]+\] )*\[(\w+)\] (.*)/.exec(line) ?? [];
          describing &&= !text.startsWith('Stream mapping:');
          if (!describing) resolve();
          if (level !== 'info') this.#noteProblem(level, text);
          else if (describing) this.#noteDescription(text);
        });
    });
  }

  /** Why ffmpeg failed, in one line. */
  get reason(): string {
    return this.#plainReason ?? this.#firstError ?? 'ffmpeg gave no audio and no reason';
  }

  /** Whether audio that ended after `seconds` ended early. Video may outlast its audio, so its duration says nothing. */
  isCutShortAt(seconds: number): boolean {
    const stated = this.#streamCount === 1 && !this.#durationIsGuess ? (this.duration ?? 0) : 0;
    return this.#cutShort || seconds < stated - DURATION_SLACK_SECONDS;
  }

  #noteDescription(text: string): void {
    this.format ??= /^Input #0, (\w+)/.exec(text)?.[1];
    const [, hours, minutes, seconds] = /^ {2}Duration: (\d+):(\d+):([\d.]+)/.exec(text) ?? [];
    if (seconds) this.duration = 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
    const title = /^ {6}title +: (.+)/.exec(text)?.[1];
    if (title && this.#inAudio) this.audioTracks[this.audioTracks.length - 1].name = title;
    if (!/^ {2,4}Stream #0:/.test(text)) return;
    this.#streamCount++;
    const audio = /: Audio: (.*)/.exec(text)?.[1];
    this.#inAudio = audio !== undefined;
    if (audio) this.audioTracks.push({ language: /\((?!und)(\w+)\): Audio/.exec(text)?.[1] });
    if (!audio || this.#audioSeen) return;
    this.#audioSeen = true;
    if (LOSSLESS.test(audio)) this.bitDepth = /\(24 bit\)/.test(audio) ? 24 : /, (s32|flt|dbl)/.test(audio) ? 32 : 16;
  }

  #noteProblem(level: string | undefined, text: string): void {
    this.#durationIsGuess ||= text.includes('Estimating duration');
    this.#cutShort ||= /partial file|ended prematurely/.test(text);
    if (level !== 'error' && level !== 'fatal') return;
    this.#plainReason ??= REASONS.find(([pattern]) => pattern.test(text))?.[1];
    this.#firstError ??= text.trim();
  }
}
