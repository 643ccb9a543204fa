import type { AudioInput } from '../../audio/types.ts';
import type { StoredInput } from '../../stored-file.ts';
import type { EnrolmentSettings } from '../cnmf/enrolment.ts';

/** What `enrollSpeakers` takes. */
export interface EnrollOptions extends Partial<EnrolmentSettings> {
  /** Earlier bases to extend, as a path or as bytes. */
  bases?: StoredInput;
}

/** Learns each named speaker from recordings of that speaker alone. Returns the bytes of a bases file. */
export async function enrollSpeakers(
  speakers: Readonly<Record<string, readonly AudioInput[]>>,
  { bases, ...settings }: EnrollOptions = {},
): Promise<Uint8Array> {
  // Loaded on first use, so that detection does not pay for it.
  const { enrollInOrder } = await import('./in-order.ts');
  return enrollInOrder(speakers, bases, settings);
}
