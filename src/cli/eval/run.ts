import { extname } from 'node:path';
import { refuseToOverwrite, writeAtomically } from '../../batch/atomic.ts';
import { findInputs } from '../../batch/find/inputs.ts';
import { UsageError } from '../../errors.ts';
import { Evaluation } from '../../evaluation/metrics.ts';
import { SCORECARD_FORMATS, type Scorecard } from '../../evaluation/scorecard.ts';
import { detectRecordings } from '../detection.ts';
import { warn } from '../failure.ts';
import { print } from '../progress.ts';
import type { EvalFlags } from './flags.ts';
import { fail, type Outcome } from './outcome.ts';
import { type FoundReference, References } from './references.ts';

/** Labels that run further than this past the audio's end are probably another recording's, or not in seconds. */
const OVERRUN_SECONDS = 2;

export async function runEval(args: readonly string[], given: EvalFlags): Promise<void> {
  const { inputs, flags } = sortArguments(args, given);
  const audio = findInputs(inputs).map(({ path }) => path);
  const finder = new References(audio, flags);
  const rows = new Map<string, Scorecard['files'][number]>();

  // References come first, so that a missing one is known before any audio is decoded.
  const references = new Map<string, FoundReference>();
  for (const recording of finder.recordings) {
    try {
      references.set(recording, finder.of(recording));
    } catch (error) {
      rows.set(recording, fail(recording, error));
    }
  }
  if (flags.out) {
    const labelFiles = [...references.values()].flatMap(({ file, uem }) => [file, uem]);
    const read = [...audio, ...labelFiles, flags.reference, flags.uem, flags.hypothesis, flags.model, flags.bases];
    refuseToOverwrite(
      [flags.out],
      read.filter((path) => path !== undefined),
    );
  }

  const pooled = new Evaluation();
  let threshold: number | undefined;
  const outcomes: AsyncIterable<Outcome> =
    flags.hypothesis === undefined
      ? detectRecordings([...references.keys()], { ...flags, scores: true })
      : (await import('./hypotheses.ts')).storedOutcomes(flags.hypothesis, references, {
          hasAudio: audio.length > 0,
          out: flags.out,
        });
  for await (const outcome of outcomes) {
    const { file } = outcome;
    if ('error' in outcome) {
      rows.set(file, outcome);
      continue;
    }
    const reference = references.get(file) as FoundReference;
    if (reference.end > outcome.duration + OVERRUN_SECONDS) {
      warn(
        `${file}: ends at ${outcome.duration} s, but ${reference.file} runs to ${reference.end} s; the rest is not scored`,
      );
    }
    const evaluation = new Evaluation().add(reference, outcome);
    pooled.merge(evaluation);
    threshold ??= outcome.threshold;
    rows.set(file, { file, reference: reference.file, uem: reference.uem, ...evaluation.metrics() });
  }

  const files = finder.recordings.flatMap((recording) => rows.get(recording) ?? []);
  write(
    { version: 1, method: flags.hypothesis ?? String(flags.method), threshold, files, pooled: pooled.metrics() },
    flags,
  );
}

/** A label file in the place of the recordings is whichever of the reference and the hypothesis has not been named. */
function sortArguments(inputs: readonly string[], flags: EvalFlags): { inputs: readonly string[]; flags: EvalFlags } {
  const { reference, hypothesis } = flags;
  const isLabelFile = inputs.length === 1 && /\.(rttm|textgrid|txt|jsonl?)$/i.test(inputs[0]);
  if (isLabelFile && (reference === undefined) !== (hypothesis === undefined)) {
    return { inputs: [], flags: { ...flags, reference: reference ?? inputs[0], hypothesis: hypothesis ?? inputs[0] } };
  }
  if (isLabelFile || (inputs.length === 0 && (reference === undefined || hypothesis === undefined))) {
    throw new UsageError('name the recordings to score, or both --reference and --hypothesis');
  }
  return { inputs, flags };
}

function write(card: Scorecard, { format, out }: EvalFlags): void {
  const extension = extname(out ?? '')
    .slice(1)
    .toLowerCase();
  const text = SCORECARD_FORMATS[format ?? (extension === 'json' || extension === 'csv' ? extension : 'text')](card);
  if (out === undefined) print(text);
  else if (card.files.some((file) => !('error' in file))) writeAtomically(out, text);
}
