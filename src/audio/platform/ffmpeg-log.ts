import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { AudioTrack } from '../types.ts';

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
const CUT_OFF = /partial file|ended prematurely|Packet corrupt|corrupt input packet|Packet mismatch/;
const UNDECODED = /Error while decoding|Error submitting packet to decoder|Decoding error/;

/** What ffmpeg says of its input, under `-loglevel level+verbose`. */
export class FfmpegLog {
  /** Resolves once the input is described and the first audio has been decoded. */
  readonly started: Promise<void>;
  /** The numbers that the filters have printed. */
  readonly printed: number[] = [];
  readonly audioTracks: { -readonly [Key in keyof AudioTrack]: AudioTrack[Key] }[] = [];
  /** Of each audio track: codec, rate, channels and sample format. */
  readonly codecs: string[] = [];
  format = '';
  /** Seconds on the container's clock at which its first track starts. */
  start = 0;
  duration: number | undefined;
  isDurationGuessed = false;
  streamCount = 0;
  hasCover = false;
  /** What was read of the track. Known at the end. */
  packets = { count: 0, bytes: 0 };
  isCutOff = false;
  isDamaged = false;
  isJoined = false;
  #isInAudio = false;
  #plainReason: string | undefined;
  #firstError: string | undefined;

  constructor(stderr: Readable) {
    this.started = new Promise((resolve) => {
      let isDescribing = true;
      createInterface({ input: stderr })
        .on('close', resolve)
        .on('line', (line) => {
          const [, level, text = ''] = /^(?:\[[^\]]+ @ [^\]]+\] )*\[(\w+)\] (.*)/.exec(line) ?? [];
          isDescribing &&= !text.startsWith('Stream mapping:');
          if (level === 'warning' && /^(-?\d+\.\d+|-?nan)$/.test(text)) {
            this.printed.push(Number(text));
            resolve();
          } else if (level !== 'info') this.#noteProblem(level, text);
          else if (isDescribing) this.#noteDescription(text);
        });
    });
  }

  /** Why ffmpeg failed, in one line. */
  get reason(): string {
    return this.#plainReason ?? this.#firstError ?? 'ffmpeg gave no audio and no reason';
  }

  #noteDescription(text: string): void {
    this.format ||= /^Input #0, (\w+)/.exec(text)?.[1] ?? '';
    const [, hours, minutes, seconds] = /^ {2}Duration: (\d+):(\d+):([\d.]+)/.exec(text) ?? [];
    if (seconds) this.duration = 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
    this.start ||= Number(/^ {2}Duration: .*start: ([\d.]+)/.exec(text)?.[1] ?? 0);

    const [, key, name] = /^ {6,8}(title|name|handler_name) *: (.+)/.exec(text) ?? [];
    const track = this.#isInAudio && this.audioTracks.at(-1);
    // An MP4's handler mostly has a name such as "SoundHandler" or "Core Media Audio".
    if (track && key === 'handler_name' && !/handle|media/i.test(name)) track.name ??= name;
    else if (track && key && key !== 'handler_name') track.name = name;

    if (!/^ {2,4}Stream #0:/.test(text)) return;
    if (text.includes('(attached pic)')) this.hasCover = true;
    else this.streamCount++;
    const [audio, language, codec] = /(?:\((?!und)([\w-]+)\))?: Audio: (.*)/.exec(text) ?? [];
    this.#isInAudio = audio !== undefined;
    if (!audio) return;
    this.audioTracks.push({ name: undefined, language });
    this.codecs.push(codec);
  }

  #noteProblem(level: string | undefined, text: string): void {
    this.isDurationGuessed ||= text.includes('Estimating duration');
    const [, count, bytes] = /\(audio\): ([1-9]\d*) packets read \((\d+) bytes/.exec(text) ?? [];
    if (count) this.packets = { count: Number(count), bytes: Number(bytes) };
    this.isJoined ||= text.includes('duplicated MOOV');
    // A broadcast is joined in the middle of a frame, and its packets' counters restart at every splice.
    const isBroadcast = this.format === '' || this.format.startsWith('mpeg');
    this.isCutOff ||= CUT_OFF.test(text) && !(isBroadcast && /corrupt/.test(text));
    this.isDamaged ||= UNDECODED.test(text) && (!isBroadcast || this.printed.length > 0);
    if (level !== 'error' && level !== 'fatal') return;
    this.#plainReason ??= REASONS.find(([pattern]) => pattern.test(text))?.[1];
    this.#firstError ??= text.trim();
  }
}
