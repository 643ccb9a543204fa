import { filesOf, findRecordings } from '../../batch/find/recordings.ts';
import { InputError, UsageError } from '../../errors.ts';
import { DiarizationEvaluation } from '../../evaluation/diarization.ts';
import { Evaluation } from '../../evaluation/metrics.ts';
import {
  SCORECARD_FORMATS,
  type Scorecard,
  type ScorecardFormat,
  type ScoredRecording,
} from '../../evaluation/scorecard.ts';
import { rethreshold, ThresholdSearch } from '../../evaluation/threshold.ts';
import type { FailedRecording } from '../../timeline/types.ts';
import { type DetectionFlags, detectRecordings } from '../detection.ts';
import { loadDiarization } from '../diarization.ts';
import { reportFailure, warn } from '../failure.ts';
import { openOutput } from '../output.ts';
import { print } from '../progress.ts';
import type { Scorable } from './hypotheses.ts';
import { type FoundReference, findReferences, type ReferenceFlags } from './references.ts';

export interface EvalFlags extends DetectionFlags, ReferenceFlags {
  hypothesis?: string;
  diarization?: string;
  fitThreshold?: boolean;
  format?: ScorecardFormat;
  out?: string;
  force?: boolean;
}

const LABEL_FILE = /\.(rttm|uem|textgrid|txt|jsonl?|vtt|srt)$/i;

/** Labels that run further than this past the audio's end are probably another recording's, or not in seconds. */
const OVERRUN_SECONDS = 2;

export async function runEval(args: readonly string[], given: EvalFlags): Promise<void> {
  const { inputs, flags } = sortArguments(args, given);
  const corpus = findRecordings(inputs, flags);

  // References come first, so that a missing one is known before any audio is decoded.
  const rows = new Map<string, ScoredRecording | FailedRecording | undefined>();
  const references = new Map<string, FoundReference>();
  for (const [recording, found] of findReferences(corpus, flags)) {
    rows.set(recording, 'error' in found ? found : undefined);
    if (!('error' in found)) references.set(recording, found);
  }
  const labelled = corpus.filter(({ path }) => references.has(path));
  const diarization = await loadDiarization(labelled, corpus, flags);
  const labelFiles = [...references.values()].flatMap(({ file, uem }) => [file, uem]);
  const read = [
    ...corpus.flatMap(filesOf),
    ...labelFiles,
    ...diarization.files,
    flags.reference,
    flags.uem,
    flags.hypothesis,
  ];
  const out = flags.out === '-' ? undefined : flags.out;
  const format = flags.format ?? (['json', 'csv'] as const).find((name) => out?.toLowerCase().endsWith(`.${name}`));
  const file = out && openOutput(out, { command: 'eval', flags, inputs: read, knowsFormat: format !== undefined });

  const outcomes: AsyncIterable<Scorable | FailedRecording> =
    flags.hypothesis === undefined
      ? detectRecordings(labelled, { ...flags, scores: true }, { diarizationOf: (path) => diarization.turns.get(path) })
      : (await import('./hypotheses.ts')).storedOutcomes(flags.hypothesis, references, {
          hasAudio: corpus.length > 0,
          out,
        });
  const scorer = new Scorer(flags);
  for await (const outcome of outcomes) {
    const { file } = outcome;
    rows.set(file, 'error' in outcome ? outcome : scorer.score(outcome, references.get(file) as FoundReference));
  }
  const card = scorer.card([...rows.values()].filter((row) => row !== undefined));
  const text = SCORECARD_FORMATS[format ?? 'text'](card);
  if (!file) await print(text);
  else if (card.files.some((row) => !('error' in row))) {
    file.write(text);
    file.commit();
  }
}

/** Scores recordings one by one, and keeps only their sums. */
class Scorer {
  readonly #flags: EvalFlags;
  readonly #overlap = new Evaluation();
  readonly #search = new ThresholdSearch();
  #speakers: DiarizationEvaluation | undefined;
  #threshold: number | undefined;

  constructor(flags: EvalFlags) {
    this.#flags = flags;
  }

  score(outcome: Scorable, reference: FoundReference): ScoredRecording {
    const { file, duration, scores, speech } = outcome;
    if (reference.end > duration + OVERRUN_SECONDS) {
      warn(`${file}: ends at ${duration} s, but ${reference.file} runs to ${reference.end} s; the rest is not scored`);
    }
    this.#threshold ??= outcome.threshold;
    if (this.#flags.fitThreshold) {
      if (!scores || !speech)
        throw new UsageError('--fit-threshold needs frame scores, as detect --scores stores them');
      this.#search.add(reference, outcome, rethreshold({ scores, speech, duration }, this.#flags));
    }
    const overlap = new Evaluation().add(reference, {
      ...outcome,
      segments: outcome.segments ?? outcome.overlap ?? [],
    });
    this.#overlap.merge(overlap);
    const speakers =
      outcome.turns && reference.turns.length > 0 ? new DiarizationEvaluation().add(reference, outcome) : undefined;
    if (speakers) this.#speakers = (this.#speakers ?? new DiarizationEvaluation()).merge(speakers);
    return {
      file,
      reference: reference.file,
      uem: reference.uem,
      referenceNames: [...new Set(reference.turns.map(({ speaker }) => speaker))],
      ...overlap.metrics(),
      speakers: speakers?.metrics(),
    };
  }

  card(files: Scorecard['files']): Scorecard {
    const { hypothesis, method, fitThreshold } = this.#flags;
    const fitted = this.#search.fit();
    if (fitThreshold && !fitted)
      reportFailure(new InputError('--fit-threshold', 'the labels hold no overlap to fit to'));
    const pooled = { ...this.#overlap.metrics(), speakers: this.#speakers?.metrics() };
    return { version: 1, method: hypothesis ?? String(method), threshold: this.#threshold, files, pooled, fitted };
  }
}

/** A label file in the place of the recordings is whichever of the reference and the hypothesis has not been named. */
function sortArguments(inputs: readonly string[], flags: EvalFlags): { inputs: readonly string[]; flags: EvalFlags } {
  const { reference, hypothesis } = flags;
  const isLabelFile = inputs.length === 1 && LABEL_FILE.test(inputs[0]);
  if (isLabelFile && (reference === undefined) !== (hypothesis === undefined)) {
    return { inputs: [], flags: { ...flags, reference: reference ?? inputs[0], hypothesis: hypothesis ?? inputs[0] } };
  }
  if (isLabelFile || (inputs.length === 0 && (reference === undefined || hypothesis === undefined))) {
    throw new UsageError('name the recordings to score, or both --reference and --hypothesis');
  }
  // A pattern such as talk* names the labels beside the recordings too.
  const recordings = inputs.filter((path) => !LABEL_FILE.test(path));
  return { inputs: recordings.length > 0 ? recordings : inputs, flags };
}
