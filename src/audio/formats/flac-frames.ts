// A FLAC frame does not state its size, so it is taken to end where the next header begins.
import type { ByteReader } from '../byte-reader.ts';
import { MAX_FRAME_BYTES } from '../codecs/flac.ts';
import { type FlacInfo, type FramePlace, MAX_HEADER_BYTES, parseFrameHeader } from '../codecs/flac-headers.ts';

/** Frames that follow one another in time. They are valid until the reader's next `peek`. */
export interface FlacRun extends FramePlace {
  firstByte: number;
  frames: Uint8Array[];
}

interface Header extends FramePlace {
  at: number;
}

/** Samples after which a run ends. */
const RUN_LENGTH = 1 << 15;
/** Holds a frame and the next one's header, even with a false header to look past. */
const WINDOW_BYTES = 3 * MAX_FRAME_BYTES;

/** The next frames, from the first header at or after the cursor. */
export async function readRun(reader: ByteReader, info: FlacInfo): Promise<FlacRun | undefined> {
  for (let wanted = 1; ; ) {
    const bytes = await reader.peek(wanted);
    const ended = bytes.length < wanted;
    const first = findHeader(bytes, 0, info);
    if (!first) {
      reader.skip(ended ? bytes.length : Math.max(0, bytes.length - MAX_HEADER_BYTES));
      if (ended) return undefined;
    } else {
      reader.skip(first.at);
      const run = splitRun(bytes, first, info, ended || bytes.length - first.at >= WINDOW_BYTES);
      const firstByte = reader.position;
      for (const frame of run.frames) reader.skip(frame.length);
      if (run.frames.length > 0) return { ...run, firstByte };
    }
    wanted = reader.buffered.length + 1;
  }
}

/** With `must`, the first frame is taken even if its end is in doubt. */
function splitRun(bytes: Uint8Array, first: Header, info: FlacInfo, must: boolean) {
  const run = { position: first.position, length: 0, frames: [] as Uint8Array[] };
  for (let header: Header | undefined = first; header?.position === run.position + run.length; ) {
    const expected: number = header.position + header.length;
    let next = findHeader(bytes, header.at + 1, info);
    // Audio can look like a header by chance, and then the true one comes after it.
    const afterNext = next && next.position !== expected ? findHeader(bytes, next.at + 1, info) : next;
    if (afterNext?.position === expected) next = afterNext;
    if (!afterNext && !(must && header === first)) break;
    run.frames.push(bytes.subarray(header.at, next?.at));
    run.length += header.length;
    header = run.length < RUN_LENGTH ? next : undefined;
  }
  return run;
}

function findHeader(bytes: Uint8Array, start: number, info: FlacInfo): Header | undefined {
  for (let at = bytes.indexOf(0xff, start); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const place = parseFrameHeader(bytes, at, info);
    if (place) return { ...place, at };
  }
  return undefined;
}
