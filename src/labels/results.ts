// Reads the JSON that `detect` wrote, in this release or an earlier one.
import * as z from 'zod/mini';
import { InputError } from '../errors.ts';
import { parseJson } from '../stored-file.ts';
import type { FailedRecording, OverlapResult } from '../timeline/types.ts';

const VERSION = 1;

const seconds = z.number().check(z.minimum(0));
const times = { start: seconds, end: seconds };
const inOrder = z.refine<{ start: number; end: number }>(({ start, end }) => end >= start);

// Loose, so that fields that are added without a new version pass through.
const resultSchema = z.looseObject({
  version: z._default(z.literal(VERSION), VERSION),
  file: z.string(),
  method: z._default(z.string(), 'unknown'),
  threshold: z.pipe(
    z.nullish(z.number()),
    z.transform((value) => value ?? Number.NaN),
  ),
  duration: seconds,
  speechSeconds: seconds,
  overlapSeconds: seconds,
  overlapShare: z.number().check(z.minimum(0), z.maximum(1)),
  segments: z.array(
    z.object({ ...times, score: z._default(z.number(), 1), speakers: z.optional(z.array(z.string())) }).check(inOrder),
  ),
  speech: z._default(z.array(z.object(times).check(inOrder)), []),
  channels: z._default(z.enum(['mix', 'separate']), 'mix'),
  turns: z.optional(z.array(z.object({ ...times, speaker: z.string() }).check(inOrder))),
  talkOver: z.optional(z.array(z.object({ speaker: z.string(), over: z.string(), count: z.number(), seconds }))),
  verdict: z.optional(z.enum(['pass', 'fail'])),
  truncated: z.optional(z.literal(true)),
  scores: z.optional(z.object({ step: z.number().check(z.positive()), values: z.array(z.number()) })),
});

const failureSchema = z.object({ file: z.string(), error: z.string() });

/** Takes a result a line, or one result or an array of them in any layout. `file` is for errors. */
export function readResults(text: string, file = 'JSON'): (OverlapResult | FailedRecording)[] {
  const whole = parseJson(text);
  if (whole !== undefined) return [whole].flat().map((value, index) => check(value, file, `result ${index + 1}`));
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === '') return [];
    const value = parseJson(line);
    if (value === undefined) throw new InputError(file, `line ${index + 1}: expected one whole JSON result a line`);
    return [check(value, file, `line ${index + 1}`)];
  });
}

function check(value: unknown, file: string, place: string): OverlapResult | FailedRecording {
  const failure = failureSchema.safeParse(value);
  if (failure.success) return failure.data;
  const result = resultSchema.safeParse(value);
  if (result.success) return result.data;
  const field = result.error.issues[0].path.join('.');
  if (field === 'version') throw new InputError(file, `${place}: not version ${VERSION}; a newer Overtalk may read it`);
  throw new InputError(
    file,
    `${place}: not a result of overtalk detect${field && ` ("${field}" is missing or wrong)`}`,
  );
}
