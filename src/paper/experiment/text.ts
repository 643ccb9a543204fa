import { formatCount, formatTable } from '../../labels/numbers.ts';
import type { ExperimentResult, Measurement } from './results.ts';

const percent = (rate: number, decimals: number): string => (100 * rate).toFixed(decimals);

const cell = ({ eer, low, high }: Measurement): string =>
  `${percent(eer, 1)} ${`(${percent(low, 0)}-${percent(high, 0)})`.padStart(7)}`;

/** The tables of EER by SIR and by length. */
export function experimentText({ speakers, trials, seed, sirs, seconds, lengths, methods }: ExperimentResult): string {
  const table = (heads: string[], part: 'bySir' | 'byLength') =>
    formatTable([['Method', ...heads], ...methods.map((result) => [result.method, ...result[part].map(cell)])]);
  const lines = [
    `Equal error rate in percent, with its 95% interval. ${speakers} speakers, ${formatCount(trials, 'trial')} per class, seed ${seed}.`,
    '',
    `By signal-to-interference ratio, in trials of ${seconds} s:`,
    ...table(
      sirs.map((sir) => `${sir} dB`),
      'bySir',
    ),
    '',
    `By the length of a trial, at ${sirs[0]} dB:`,
    ...table(
      lengths.map((length) => `${length} s`),
      'byLength',
    ),
  ];
  return `${lines.join('\n')}\n`;
}
