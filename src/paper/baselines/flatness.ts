import type { Feature } from '../windowed/detector.ts';
import { binAt, mapRows, powerSpectra } from '../windowed/frames.ts';

const [FIRST_BIN, LAST_BIN] = [binAt(80), binAt(3800)];
/** About 70 dB under levelled speech. It keeps the logarithm of an empty bin finite. */
const POWER_FLOOR = 1e-9;
/** Powers that are multiplied before a logarithm is taken. Sixteen cannot leave a double's range. */
const PRODUCT_LENGTH = 16;

function meanMagnitudes(power: Float32Array): [geometric: number, arithmetic: number] {
  let logPowers = 0;
  let magnitudes = 0;
  for (let first = FIRST_BIN; first < LAST_BIN; first += PRODUCT_LENGTH) {
    let product = 1;
    for (let k = first; k < Math.min(first + PRODUCT_LENGTH, LAST_BIN); k++) {
      product *= power[k] + POWER_FLOOR;
      magnitudes += Math.sqrt(power[k] + POWER_FLOOR);
    }
    logPowers += Math.log(product);
  }
  const count = LAST_BIN - FIRST_BIN;
  return [Math.exp(logPowers / count / 2), magnitudes / count];
}

/** A second voice fills the valleys between the first one's harmonics and formants, so the spectrum is flatter. */
export const flatness: Feature = {
  measure: () => mapRows(powerSpectra(0.025), meanMagnitudes),
  // Dividing last weights the frames by their level, so that the flat noise of short pauses hardly counts.
  ofWindow: (means) => means[0] / means[1],
  calibration: { centre: 0.471, spread: 0.0982 },
};
