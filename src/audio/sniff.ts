import { openOther, speedUp } from '#platform';
import { type ByteReader, hasText } from './byte-reader.ts';
import { skipId3Tags } from './formats/id3.ts';
import { findFirstFrame } from './formats/mp3-frames.ts';
import { isWav, openWav } from './formats/wav.ts';
import { AudioFault, type Track } from './track.ts';
import type { OpenOptions } from './types.ts';

/** Picks the decoder by the first bytes. Each but WAV's loads on first use. */
export async function openByContent(reader: ByteReader, options: OpenOptions): Promise<Track> {
  if ((await reader.peek(1)).length === 0) throw new AudioFault('the file is empty');
  await skipId3Tags(reader);
  const start = reader.position;
  const track = await openBuiltIn(reader, options);
  if (track) return speedUp(track);
  reader.seek(start);
  return openOther(reader, options);
}

async function openBuiltIn(reader: ByteReader, options: OpenOptions): Promise<Track | undefined> {
  const head = await reader.peek(12);
  if (isWav(head)) return openWav(reader);
  if (hasText(head, 0, 'fLaC')) return (await import('./formats/flac.ts')).openFlac(reader);
  if (hasText(head, 0, 'OggS')) return (await import('./formats/ogg.ts')).openOgg(reader, options.preferredRate);
  if (hasText(head, 0, '\x1a\x45\xdf\xa3')) return (await import('./formats/webm.ts')).openWebm(reader, options);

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
