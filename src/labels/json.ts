// JSON Lines: one result per line. The reader is apart, in results.ts, because writing must not wait for its validator.
import type { OutputFormat } from './format.ts';
import { regionsOf, turnsOf } from './regions.ts';

const line = (value: object): string => `${JSON.stringify(value)}\n`;

export const json: OutputFormat = {
  title: 'JSON',
  extension: '.json',
  mediaType: 'application/json',
  shareable: true,
  write(result, { regions = 'overlap' } = {}) {
    if (regions === 'speakers') return line({ ...result, turns: turnsOf(result) });
    const clean = regions === 'overlap' ? undefined : regionsOf(result, 'clean').map(({ kind, ...region }) => region);
    return line({ ...result, clean });
  },
  writeFailure: ({ file, error }) => line({ file, error }),
  writeSegment: (segment, { file }) => line({ file, ...segment }),
};
