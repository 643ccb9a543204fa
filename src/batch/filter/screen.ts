// Judges the rows of a manifest, in batches, on the results for their whole recordings.
import { createHash } from 'node:crypto';
import { groupByKey } from '../../groups.ts';
import { warningOf } from '../../labels/format.ts';
import { formatPercent } from '../../labels/numbers.ts';
import { roundScore } from '../../timeline/segments.ts';
import { coveredBy, roundTime, spansBySpeaker, spansNear, totalSeconds, union } from '../../timeline/spans.ts';
import { shareOf } from '../../timeline/statistics.ts';
import type { OverlapResult, Span } from '../../timeline/types.ts';
import { type CorpusOptions, detectSources, type ResumeOptions } from '../detect-many.ts';
import type { Shard, Source } from '../find/recordings.ts';
import type { DetectionSettings } from '../task.ts';
import type { Excerpt, Row } from './rows.ts';

const BATCH = { rows: 5000, bytes: 2 ** 24 };
/** How far a row may run past its recording's end. Kaldi allows as much. */
const OVERSHOOT_SECONDS = 0.5;
/** Less than this of somebody may be the edge of the turn before or after. */
const SPEAKER_SECONDS = 0.3;

export interface Limits {
  readonly maxOverlap?: number;
  readonly maxSpeakers?: number;
}

export interface Verdict {
  readonly row: Row;
  /** Absent for a row that passes. */
  readonly reason?: string;
  /** Whether the row or its recording could not be read. */
  readonly isError?: boolean;
  readonly excerpt?: Excerpt;
  readonly overlapShare?: number;
  readonly speakers?: number;
}

/** What was found in an excerpt, in the time of its mix. */
interface Finding {
  readonly speech: readonly Span[];
  readonly overlap: readonly Span[];
  readonly speakers: readonly string[];
  readonly warning?: string;
}

export interface ScreenOptions extends Limits, Pick<CorpusOptions, 'jobs'>, ResumeOptions {
  /** Called before a batch's recordings are heard. */
  onBatch?(sources: readonly Source[]): void;
  /** Called with each result of a batch, and the number of rows that have been judged. */
  onResult?(result: OverlapResult, rows: number): void;
}

const nameOf = ({ path, channel }: Source): string => `${channel} ${path}`;

/** Yields the verdicts in the rows' order. Through the journal, a recording is heard once however far apart its rows lie. */
export async function* screenRows(
  rows: AsyncIterable<Row>,
  settings: DetectionSettings,
  options: ScreenOptions,
): AsyncGenerator<Verdict[]> {
  const { jobs, journal, onBatch, onResult } = options;
  let { onResume } = options;
  let judged = 0;
  for await (const batch of batchesOf(rows)) {
    const excerpts = batch.flatMap(({ mixes = [] }) => mixes.flat());
    const groups = [...groupByKey(excerpts.map((excerpt) => [nameOf(excerpt.source), excerpt])).values()];
    const sources = groups.map(([{ source }]) => source);
    onBatch?.(sources);
    const findings = new Map<Excerpt, Finding | string>();
    let index = 0;
    for await (const outcome of detectSources(sources, settings, { jobs, journal, onResume })) {
      const find = 'error' in outcome ? () => `${outcome.file}: ${outcome.error}` : finderIn(outcome);
      for (const excerpt of groups[index++]) findings.set(excerpt, find(excerpt));
      if (!('error' in outcome)) onResult?.(outcome, judged + (batch.length * findings.size) / excerpts.length);
    }
    // Later batches find this run's own results too.
    onResume = undefined;
    judged += batch.length;
    yield batch.map((row) => judge(row, findings, options));
  }
}

async function* batchesOf(rows: AsyncIterable<Row>): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  let bytes = 0;
  for await (const row of rows) {
    batch.push(row);
    bytes += row.bytes.length;
    if (batch.length < BATCH.rows && bytes < BATCH.bytes) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  yield batch;
}

/** Deals out recordings in turn as they first appear, so that no two shards hear the same one. Every shard has the header. */
export async function* rowsOfShard(rows: AsyncIterable<Row>, shard: Shard): AsyncGenerator<Row> {
  // Two recordings with one hash only go to the same shard.
  const shards = new Map<number, number>();
  for await (const row of rows) {
    const path = row.mixes?.[0]?.[0]?.source.path ?? String(row.number);
    const hash = createHash('sha256').update(path).digest().readInt32LE() >> 2;
    if ((row.mixes || row.error) && !shards.has(hash)) shards.set(hash, shards.size % shard.count);
    if (!(row.mixes || row.error) || shards.get(hash) === shard.index) yield row;
  }
}

/** What a result says of an excerpt, or why it says nothing. */
function finderIn(result: OverlapResult): (excerpt: Excerpt) => Finding | string {
  const { file, duration } = result;
  const people = [...spansBySpeaker(result.turns ?? [])];
  return (excerpt) => {
    const { start, end, at = 0 } = excerpt;
    if (!result.truncated && (start > duration || (end < Infinity && end > duration + OVERSHOOT_SECONDS))) {
      return `${file}: ends at ${duration} s, before this row does`;
    }
    const inside = (spans: readonly Span[]) =>
      spansNear(spans, excerpt)
        .map((span) => ({ start: Math.max(span.start, start) - start + at, end: Math.min(span.end, end) - start + at }))
        .filter((span) => span.end > span.start);
    return {
      speech: inside(result.speech),
      overlap: inside(result.segments),
      speakers: people
        .filter(([, spans]) => totalSeconds(inside(spans)) >= SPEAKER_SECONDS)
        .map(([name]) => `${file} ${name}`),
      warning: warningOf(result),
    };
  };
}

function judge(
  row: Row,
  findings: ReadonlyMap<Excerpt, Finding | string>,
  { maxOverlap, maxSpeakers }: Limits,
): Verdict {
  if (row.error) return { row, reason: row.error, isError: true };
  const verdicts = (row.mixes ?? []).map((mix): Verdict => {
    const [excerpt] = mix;
    const found = mix.map((part) => findings.get(part));
    const error = found.find((finding) => typeof finding === 'string');
    if (error) return { row, excerpt, reason: error, isError: true };
    const parts = found as Finding[];
    const speeches = parts.map(({ speech }) => speech);
    const speech = roundTime(totalSeconds(union(speeches.flat())));
    const overlap = union([
      ...parts.flatMap((part) => part.overlap),
      ...(parts.length > 1 ? coveredBy(speeches, 2) : []),
    ]);
    const overlapShare = roundScore(shareOf(roundTime(totalSeconds(overlap)), speech));
    const speakers = maxSpeakers && new Set(parts.flatMap((part) => part.speakers)).size;
    const reasons = [
      parts.find(({ warning }) => warning)?.warning,
      maxOverlap !== undefined && speech === 0 && 'no speech',
      overlapShare > (maxOverlap ?? 1) && `${formatPercent(overlapShare)} of the speech is overlapped`,
      (speakers ?? 0) > (maxSpeakers ?? 0) && `${speakers} speakers`,
    ];
    return { row, excerpt, overlapShare, speakers, reason: reasons.filter(Boolean).join('; ') || undefined };
  });
  return verdicts.find(({ reason }) => reason) ?? { row };
}
