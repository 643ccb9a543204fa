// Finds the tracks that add no person to a conversation: copies, mixes of the others, and dubs.
import { concatenate, mean, splitRows } from '../../dsp/arrays.ts';
import { decibelsToPower } from '../../dsp/scales.ts';
import { SPEAKING } from '../../timeline/frames.ts';
import { BANDS } from '../band-levels.ts';
import { loudnessOf, type Probe, powersOf } from './probe.ts';

/** Frames that are compared as one, 0.2 s, so that codecs' different delays do not matter. */
const POOL = 10;
/** Below this share of the loudest moment's power lie pauses, where codecs differ. */
const PAUSE = decibelsToPower(-25);
/** The misfit, |p − q| / (p + q), from which a moment holds other sound: 5 dB. And the share of such moments in a copy. */
const [MISFIT, MAX_MISFITS] = [0.5, 0.003];
/** A copy is within 15 dB of its source. A fainter one is a microphone whose wearer has said nothing yet. */
const MAX_GAIN = decibelsToPower(15);
/** A track's own talker comes within this share of its peak in most seconds, and bleed does not. */
const OWN_LOUDNESS = decibelsToPower(-10);
/** People in a conversation speak at once for well under half of the time, and a dub for most of it. */
const MAX_AT_ONCE = 0.5;
/** The mean dot product of changes from which two tracks hold one voice. */
const SAME_VOICE = 0.2;
const SECOND = 50;

/** The tracks whose sound the others hold. Of two copies, the first stays. */
export function findCopies(tracks: readonly (readonly Probe[])[]): number[] {
  const pooled = tracks.map((probes) => probes.map((probe) => powersOf(probe, POOL)));
  const lengths = pooled[0].map((_, probe) => Math.max(...pooled.map((probes) => probes[probe].length)));
  const powers = pooled.map((probes) =>
    concatenate(probes.flatMap((part, probe) => [part, new Float32Array(lengths[probe] - part.length)])),
  );
  const copies: number[] = [];
  for (;;) {
    const kept = [...powers.keys()].filter((track) => !copies.includes(track));
    const misfits = kept.map((track) =>
      worstMisfit(
        powers[track],
        kept.filter((other) => other !== track).map((other) => powers[other]),
      ),
    );
    // A talker who has most of a mix fits it nearly as well as the mix fits all its talkers.
    const least = Math.min(...misfits);
    if (least === Infinity) return copies;
    copies.push(kept[misfits.findLastIndex((misfit) => misfit <= least + MISFIT / 5)]);
  }
}

/** How badly a weighted sum of the others fits a track at worst, or Infinity if it is no such sum. */
function worstMisfit(target: Float32Array, others: readonly Float32Array[]): number {
  const gains = others.map(() => new Float64Array(BANDS).fill(1));
  const fitted = new Float64Array(target.length);
  // Each band's gains come from the multiplicative updates for the Kullback–Leibler divergence.
  for (let round = 0; round < 10; round++) {
    fitted.fill(Number.MIN_VALUE);
    for (const [other, powers] of others.entries()) {
      for (let at = 0; at < powers.length; at++) fitted[at] += gains[other][at % BANDS] * powers[at];
    }
    for (const [other, powers] of others.entries()) {
      const [wanted, total] = [new Float64Array(BANDS), new Float64Array(BANDS)];
      for (let at = 0; at < powers.length; at++) {
        wanted[at % BANDS] += target[at] * (powers[at] / fitted[at]);
        total[at % BANDS] += powers[at];
      }
      gains[other] = gains[other].map((gain, band) => (gain * wanted[band]) / total[band] || 0);
    }
  }
  const gain = Math.max(...gains.map((bands) => bands.sort()[BANDS / 2]));
  const moments = splitRows(target, BANDS).map((row, index) => ({
    power: row.reduce((sum, power, band) => sum + power + fitted[index * BANDS + band], 0),
    error: row.reduce((sum, power, band) => sum + Math.abs(power - fitted[index * BANDS + band]), 0),
  }));
  const loudest = Math.max(...moments.map(({ power }) => power));
  const misfits = moments.filter(({ power }) => power > PAUSE * loudest).map(({ power, error }) => error / power);
  const isSum = misfits.filter((misfit) => misfit > MISFIT).length < MAX_MISFITS * misfits.length;
  return isSum && gain > 1 / MAX_GAIN && gain < MAX_GAIN ? Math.max(...misfits) : Infinity;
}

/** Whether a track has another voice at the same times as these others do. */
export function isDub(track: readonly Probe[], others: readonly (readonly Probe[])[]): boolean {
  const [own, ...theirs] = [track, ...others].map(speakingSeconds);
  let [both, either] = [0, 0];
  for (const [probe, { changes }] of track.entries()) {
    for (let second = 0; second < Math.max(...[own, ...theirs].map((all) => all[probe].length)); second++) {
      const speaking = others.filter((_, other) => theirs[other][probe][second]);
      const from = second * SECOND * BANDS;
      const isBleed = speaking.some((probes) => {
        const match = changes
          .subarray(from, from + SECOND * BANDS)
          .reduce((sum, change, at) => sum + change * probes[probe].changes[from + at], 0);
        return match / SECOND > SAME_VOICE;
      });
      if (own[probe][second] || speaking.length > 0) either++;
      if (own[probe][second] && speaking.length > 0 && !isBleed) both++;
    }
  }
  return both > MAX_AT_ONCE * either;
}

const speakingSeconds = (probes: readonly Probe[]): boolean[][] =>
  loudnessOf(probes, SECOND).map((loudness, probe) =>
    splitRows(probes[probe].speech, SECOND).map(
      (speech, second) => mean(speech) >= SPEAKING && loudness[second] > OWN_LOUDNESS,
    ),
  );
