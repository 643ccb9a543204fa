// Intensity stereo (ISO/IEC 11172-3, section 2.4.3.4.9.3, and 13818-3, section 2.4.3.2). Few encoders use it.
import { startOf } from './bands.ts';
import type { FrameHeader } from './header.ts';
import type { Scalefactors } from './scalefactors.ts';
import type { Granule } from './side-info.ts';

/**
 * Above the right channel's last sound, the left holds both, and the right's scalefactors say where between them each
 * band lies. The other bands are mid and side if the header says so. `granule` is the right channel's.
 */
export function undoIntensityStereo(
  [left, right]: Float32Array[],
  header: FrameHeader,
  granule: Granule,
  positions: Scalefactors,
): void {
  const { bands } = granule;
  const { ends, longCount } = bands;
  const windows = bands.kind === 'long' ? 1 : 3;
  const sounding = [...ends].map((end, band) => right.subarray(startOf(bands, band), end).some((line) => line !== 0));
  const isAboveSound = (band: number) =>
    !sounding.some((sounds, other) => sounds && other >= band && (band < longCount || (other - band) % 3 === 0));

  for (let band = 0; band < ends.length; band++) {
    // The top band has no scalefactor, and takes that of the one below, or else the centre.
    const lender = band < ends.length - windows ? band : band - windows;
    const position = isAboveSound(lender) ? positions.values[lender] : header.mpeg1 ? 3 : 0;
    const isValid = header.mpeg1 ? position < 7 : position === 0 || position < 2 ** positions.widths[lender] - 1;
    const shares = isAboveSound(band) && isValid ? sharesAt(position, header, granule) : undefined;
    if (!shares && !header.midSide) continue;
    for (let line = startOf(bands, band); line < ends[band]; line++) {
      const first = left[line];
      const second = right[line];
      left[line] = shares ? first * shares[0] : (first + second) * Math.SQRT1_2;
      right[line] = shares ? first * shares[1] : (first - second) * Math.SQRT1_2;
    }
  }
}

function sharesAt(position: number, { mpeg1 }: FrameHeader, { scalefacCompress }: Granule): [number, number] {
  if (mpeg1) {
    const angle = (position * Math.PI) / 12;
    const left = Math.sin(angle) / (Math.sin(angle) + Math.cos(angle));
    return [left, 1 - left];
  }
  const quieter = 2 ** (-Math.ceil(position / 2) / (scalefacCompress & 1 ? 2 : 4));
  return position % 2 === 1 ? [quieter, 1] : [1, quieter];
}
