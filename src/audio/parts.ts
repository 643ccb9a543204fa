// Picks a reader by the first bytes, and again wherever files were joined. Each but WAV's loads on first use.
import { openOther, speedUp } from '#platform';
import { type ByteReader, hasText, MATROSKA_MAGIC } from './byte-reader.ts';
import { findFirstFrame } from './formats/mp3-frames.ts';
import { skipTags } from './formats/tags.ts';
import { isWav, openWav } from './formats/wav.ts';
import { AudioFault, type Track } from './track.ts';
import type { OpenOptions } from './types.ts';

/** Fewer stray bytes than these, not counting zeros, are taken for a tag of some kind. */
const STRAY_BYTES = 1 << 11;

export async function openFirstPart(reader: ByteReader, options: OpenOptions): Promise<Track> {
  if ((await reader.peek(1)).length === 0) throw new AudioFault('the file is empty');
  await skipTags(reader);
  const start = reader.position;
  const track = await openBuiltIn(reader, options);
  if (track) return track.isSlow ? speedUp(track, reader, options) : track;
  reader.seek(start);
  return openOther(reader, options);
}

/** The part at the cursor, or else whether the bytes there may be audio. */
export async function openNextPart(reader: ByteReader, options: OpenOptions): Promise<Track | boolean> {
  await skipTags(reader);
  const start = reader.position;
  const track = await openBuiltIn(reader, options).catch((error) => {
    if (!(error instanceof AudioFault)) throw error;
  });
  if (track) return track;
  if (reader.source.size !== undefined) reader.seek(start);
  let stray = reader.position - start;
  for await (const bytes of reader.chunks()) {
    for (const byte of bytes) if (byte !== 0 && ++stray >= STRAY_BYTES) return true;
  }
  return false;
}

async function openBuiltIn(reader: ByteReader, options: OpenOptions): Promise<Track | undefined> {
  const head = await reader.peek(12);
  if (isWav(head)) return openWav(reader);
  if (hasText(head, 0, 'fLaC')) return (await import('./formats/flac.ts')).openFlac(reader);
  if (hasText(head, 0, 'OggS')) return (await import('./formats/ogg.ts')).openOgg(reader, options.preferredRate);
  if (hasText(head, 0, MATROSKA_MAGIC)) return (await import('./formats/matroska.ts')).openMatroska(reader, options);
  if (isOtherContainer(head)) return undefined;
  const frame = await findFirstFrame(reader);
  return frame && (await import('./formats/mp3.ts')).openMp3(reader, frame);
}

/** Whether this is a container that can hold a long run of MP3 frames among other data. */
function isOtherContainer(head: Uint8Array): boolean {
  const atStart = ['RIFF', 'riff', 'FORM', 'caff', '\0\0\x01\xba'];
  const atoms = ['ftyp', 'moov', 'mdat', 'wide', 'free'];
  return atStart.some((magic) => hasText(head, 0, magic)) || atoms.some((magic) => hasText(head, 4, magic));
}
