import { openOther } from '#platform';
import { type ByteReader, hasText } from './byte-reader.ts';
import { openWav } from './formats/wav.ts';
import { AudioFault, type Track } from './track.ts';

/** Picks the decoder by the first bytes. */
export async function openByContent(reader: ByteReader, preferredRate?: number): Promise<Track> {
  const head = await reader.peek(12);
  if (head.length === 0) throw new AudioFault('the file is empty');
  let track: Track | undefined;
  if (hasText(head, 8, 'WAVE') && !hasText(head, 0, 'RIFX')) track = await openWav(reader);
  else if (hasText(head, 0, 'OggS')) track = await (await import('./formats/ogg.ts')).openOgg(reader, preferredRate);
  return track ?? openOther(reader);
}
