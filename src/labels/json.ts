// JSON Lines: one result a line. The reader is apart, in results.ts, because writing must not wait for its validator.
import type { OutputFormat } from './format.ts';
import { regionsOf } from './regions.ts';

export const json: OutputFormat = {
  title: 'JSON',
  extension: '.json',
  mediaType: 'application/json',
  shareable: true,
  write(result, { regions = 'overlap' } = {}) {
    const clean = regions === 'overlap' ? undefined : regionsOf(result, 'clean').map(({ kind, ...region }) => region);
    return `${JSON.stringify({ ...result, clean })}\n`;
  },
  writeFailure: ({ file, error }) => `${JSON.stringify({ file, error })}\n`,
};
