import { Random } from '../random.ts';

/** The range in which a statistic probably lies. */
export interface ConfidenceInterval {
  low: number;
  high: number;
}

/** By default 1,000 resamples, a confidence of 0.95 and the seed 0. */
export interface BootstrapOptions {
  resamples?: number;
  confidence?: number;
  seed?: number;
}

/**
 * The percentile interval of a statistic over resamples of independent items, such as recordings or trials.
 * Resamples on which the statistic is NaN are left out.
 */
export function bootstrapInterval<Item>(
  items: readonly Item[],
  statistic: (resample: Item[]) => number,
  { resamples = 1000, confidence = 0.95, seed = 0 }: BootstrapOptions = {},
): ConfidenceInterval {
  const random = new Random(seed);
  const values = Float64Array.from({ length: resamples }, () => statistic(items.map(() => random.pick(items))))
    .filter((value) => !Number.isNaN(value))
    .sort();
  const quantile = (share: number) => values[Math.round(share * (values.length - 1))] ?? Number.NaN;
  return { low: quantile((1 - confidence) / 2), high: quantile((1 + confidence) / 2) };
}
