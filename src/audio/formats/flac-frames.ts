// A FLAC frame does not state its size, so it is taken to end where the next header begins.
import type { ByteReader } from '../byte-reader.ts';
import { MAX_FRAME_BYTES } from '../codecs/flac.ts';
import {
  type FlacHeader,
  type FlacInfo,
  haveOneFormat,
  MAX_HEADER_BYTES,
  parseFrameHeader,
  plainBytesOf,
} from '../codecs/flac-headers.ts';

/** Frames of one format that follow one another. They are valid until the reader's next `peek`. */
export interface FlacRun {
  first: FlacHeader;
  last: FlacHeader;
  /** Samples per channel. */
  length: number;
  frames: Uint8Array[];
}

/** A header, and the byte of the source at which it lies. */
type Located = FlacHeader & { at: number };

/** Samples after which a run ends. */
const RUN_LENGTH = 1 << 15;
/** Holds two frames and the next one's header. */
const WINDOW_BYTES = 3 * MAX_FRAME_BYTES;

export const follows = (a: FlacHeader, b: FlacHeader): boolean =>
  haveOneFormat(a, b) && (b.number === a.number + 1 || b.number === a.number + a.length);

/** The frames from the cursor on. With `isAtFrame`, a header right at the cursor is believed. */
export async function* readRuns(reader: ByteReader, info: FlacInfo, isAtFrame = false): AsyncGenerator<FlacRun, void> {
  const atCursor = isAtFrame && parseFrameHeader(await reader.peek(MAX_HEADER_BYTES), 0, info);
  let header = atCursor ? { ...atCursor, at: reader.position } : undefined;
  for (let wanted = 1; ; ) {
    const bytes = await reader.peek(wanted);
    const base = reader.position;
    const [hasEnded, isFull] = [bytes.length < wanted, bytes.length >= WINDOW_BYTES];
    header ??= findHeader(bytes, base, info);
    if (!header && hasEnded) return;
    if (header) reader.seek(header.at);
    else if (isFull) reader.skip(MAX_FRAME_BYTES);

    let run: FlacRun | undefined;
    while (header && (!run || (run.length < RUN_LENGTH && follows(run.last, header)))) {
      const next = findHeader(bytes, base, info, header);
      if (!next && (run || !(hasEnded || (isFull && header.at === base)))) break;
      // What lies well past the last frame is something else.
      const end = next ? next.at - base : Math.min(bytes.length, header.at - base + 2 * plainBytesOf(header) + 1024);
      run ??= { first: header, last: header, length: 0, frames: [] };
      run.frames.push(bytes.subarray(header.at - base, end));
      run.length += header.length;
      run.last = header;
      reader.seek(base + end);
      header = next;
    }
    if (run) yield run;
    wanted = run ? 1 : reader.buffered.length + 1;
  }
}

/** Audio can look like a header by chance, so one counts only if it follows `previous`, or another follows it. */
function findHeader(bytes: Uint8Array, base: number, info: FlacInfo, previous?: Located): Located | undefined {
  const strays: Located[] = [];
  const from = previous ? previous.at - base + 1 : 0;
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const parsed = parseFrameHeader(bytes, at, info);
    if (!parsed) continue;
    const header = { ...parsed, at: base + at };
    const found = previous && follows(previous, header) ? header : strays.find((stray) => follows(stray, header));
    if (found) return found;
    if (strays.push(header) > 8) strays.shift();
  }
  return undefined;
}
