// Reads the JSON that `detect` wrote, in this release or an earlier one.
import * as z from 'zod/mini';
import { InputError } from '../errors.ts';
import { parseJson } from '../stored-file.ts';
import { type FailedRecording, OVERLAP_TYPES, type OverlapResult } from '../timeline/types.ts';

const VERSION = 1;

const seconds = z.number().check(z.minimum(0));
const times = { start: seconds, end: seconds };
const names = z.optional(z.array(z.string()));
const amount = { count: z.number(), seconds };
const type = z.enum(OVERLAP_TYPES);
const inOrder = z.refine<{ start: number; end: number }>(({ start, end }) => end >= start);
const spans = z.array(z.object(times).check(inOrder));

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
  start: z.optional(seconds),
  speechSeconds: seconds,
  overlapSeconds: seconds,
  overlapShare: z.number().check(z.minimum(0), z.maximum(1)),
  segments: z.array(
    z
      .object({ ...times, score: z._default(z.number(), 1), speakers: names, guessed: names, type: z.optional(type) })
      .check(inOrder),
  ),
  speech: z._default(spans, []),
  channels: z._default(z.enum(['mix', 'separate']), 'mix'),
  turns: z.optional(z.array(z.object({ ...times, speaker: z.string() }).check(inOrder))),
  doubts: z.optional(spans),
  talkOver: z.optional(
    z.array(
      z.object({
        speaker: z.string(),
        over: z.string(),
        ...amount,
        types: z.optional(z.partialRecord(type, z.object(amount))),
      }),
    ),
  ),
  verdict: z.optional(z.enum(['pass', 'fail'])),
  truncated: z.optional(z.literal(true)),
  warning: z.optional(z.string()),
  tracks: z.optional(
    z.array(
      z.looseObject({
        track: z.number(),
        name: z.optional(z.string()),
        used: z.boolean(),
        reason: z.optional(z.string()),
        offset: z.optional(z.number()),
      }),
    ),
  ),
  scores: z.optional(z.object({ step: z.number().check(z.positive()), values: z.array(z.number()) })),
});

const failureSchema = z.object({ file: z.string(), error: z.string() });

/** Takes one result per line, or one result or an array of them in any layout. `file` is for errors. */
export const readResults = (text: string, file = 'JSON'): (OverlapResult | FailedRecording)[] => [
  ...eachResult(text, file),
];

/** The same one by one, for a reader that keeps only a part of each. */
export function* eachResult(text: string, file = 'JSON'): Generator<OverlapResult | FailedRecording> {
  const whole = parseJson(text);
  if (whole !== undefined) {
    for (const [index, value] of [whole].flat().entries()) yield check(value, file, `result ${index + 1}`);
    return;
  }
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === '') continue;
    const value = parseJson(line);
    if (value === undefined) throw new InputError(file, `line ${index + 1}: expected one whole JSON result per line`);
    yield check(value, file, `line ${index + 1}`);
  }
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
