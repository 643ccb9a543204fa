// Scores who speaks when against a reference. Seconds add up across recordings, and are divided last.

import { munkres } from 'munkres';
import { intersect, lengthOf, spansBySpeaker, spansNear } from '../timeline/spans.ts';
import { completeTurns, typeOverlaps } from '../timeline/talk-over.ts';
import type { OverlapSegment, Span, Turn } from '../timeline/types.ts';
import { addInto, ratio, scoredTimeOf } from './metrics.ts';

/** Who truly speaks when. */
export interface DiarizationReference {
  turns: readonly Turn[];
  /** The time to score, as a UEM gives it. By default the whole recording. */
  scored?: readonly Span[];
}

/** Who speaks when by a system. An `OverlapResult` will do. */
export interface DiarizationHypothesis {
  duration: number;
  start?: number;
  turns?: readonly Turn[];
  /** All whom a segment names count as speaking in it. By default, the time in which the turns coincide. */
  segments?: readonly OverlapSegment[];
}

/** Shares run from 0 to 1. One that has nothing to divide by is NaN. */
export interface DiarizationMetrics {
  /** The reference's speech, counted once for each person who speaks. */
  speakerSeconds: number;
  /** The diarization error rate: the sum of the next three, which are shares of `speakerSeconds`. */
  der: number;
  miss: number;
  falseAlarm: number;
  confusion: number;
  /** Of the time in which one person speaks and the system hears speech, the share that it gives to others. */
  singleSpeakerConfusion: number;
  /** People in the scored time, summed over the recordings. */
  referenceSpeakers: number;
  detectedSpeakers: number;
  /** The share of recordings in which those two are equal. */
  countAccuracy: number;
  /** The time that is overlap both by the reference and by the system. */
  foundSeconds: number;
  /** The share of that time in which both names are right. */
  pairAccuracy: number;
  /** The share in which they are also in the right order. */
  directionAccuracy: number;
  /** The share in which the type is right. */
  typeAccuracy: number;
  /** The part of `foundSeconds` in segments that name a pair with no guess, and the share of it with both names right. */
  unguessedSeconds: number;
  unguessedPairAccuracy: number;
}

/** A stretch in which nothing changes on either side. */
interface Piece extends Span {
  truth: string[];
  found: string[];
}

/** The evidence on speakers from any number of recordings. There is no collar, and overlap is scored. */
export class DiarizationEvaluation {
  readonly #counts = { recordings: 0, right: 0, reference: 0, detected: 0 };
  readonly #speech = { total: 0, miss: 0, falseAlarm: 0, confusion: 0, single: 0, singleConfusion: 0 };
  readonly #overlap = { found: 0, pair: 0, direction: 0, type: 0, unguessed: 0, unguessedPair: 0 };

  /** Each recording gets the one-to-one mapping of its speakers that has the least error. */
  add(reference: DiarizationReference, hypothesis: DiarizationHypothesis): this {
    const { turns: stated = [], segments = typeOverlaps(stated) } = hypothesis;
    const turns = hypothesis.segments ? completeTurns({ segments, turns: stated }) : stated;
    const trueSegments = typeOverlaps(reference.turns);
    const scored = scoredTimeOf(reference, hypothesis);
    const pieces = piecesOf(reference.turns, turns, scored, [...segments, ...trueSegments]);
    const mapping = this.#mapSpeakers(pieces);
    for (const piece of pieces) {
      this.#addSpeech(piece, mapping);
      const segment = piece.truth.length > 1 && segmentAt(segments, piece);
      if (segment) this.#addOverlap(piece, mapping, segment, segmentAt(trueSegments, piece));
    }
    return this;
  }

  merge(other: DiarizationEvaluation): this {
    addInto(this.#counts, other.#counts);
    addInto(this.#speech, other.#speech);
    addInto(this.#overlap, other.#overlap);
    return this;
  }

  metrics(): DiarizationMetrics {
    const { total, miss, falseAlarm, confusion, single, singleConfusion } = this.#speech;
    const { found, pair, direction, type, unguessed, unguessedPair } = this.#overlap;
    return {
      speakerSeconds: total,
      der: ratio(miss + falseAlarm + confusion, total),
      miss: ratio(miss, total),
      falseAlarm: ratio(falseAlarm, total),
      confusion: ratio(confusion, total),
      singleSpeakerConfusion: ratio(singleConfusion, single),
      referenceSpeakers: this.#counts.reference,
      detectedSpeakers: this.#counts.detected,
      countAccuracy: ratio(this.#counts.right, this.#counts.recordings),
      foundSeconds: found,
      pairAccuracy: ratio(pair, found),
      directionAccuracy: ratio(direction, found),
      typeAccuracy: ratio(type, found),
      unguessedSeconds: unguessed,
      unguessedPairAccuracy: ratio(unguessedPair, unguessed),
    };
  }

  /** The reference's name for each of the system's speakers who has one. */
  #mapSpeakers(pieces: readonly Piece[]): Map<string, string> {
    const indexOf = (names: string[]) => new Map([...new Set(names)].map((name, index) => [name, index]));
    const rows = indexOf(pieces.flatMap(({ found }) => found));
    const columns = indexOf(pieces.flatMap(({ truth }) => truth));
    const right = Number(rows.size === columns.size);
    addInto(this.#counts, { recordings: 1, right, reference: columns.size, detected: rows.size });

    const costs = Array.from(rows, () => new Float64Array(columns.size));
    for (const piece of pieces) {
      for (const found of piece.found) {
        for (const truth of piece.truth)
          costs[rows.get(found) as number][columns.get(truth) as number] -= lengthOf(piece);
      }
    }
    const [foundNames, trueNames] = [[...rows.keys()], [...columns.keys()]];
    const pairs = munkres(costs).filter(([row, column]) => costs[row][column] < 0);
    return new Map(pairs.map(([row, column]) => [foundNames[row], trueNames[column]]));
  }

  #addSpeech(piece: Piece, mapping: ReadonlyMap<string, string>): void {
    const { truth, found } = piece;
    const seconds = lengthOf(piece);
    const right = found.filter((name) => truth.includes(mapping.get(name) as string)).length;
    const confusion = seconds * (Math.min(truth.length, found.length) - right);
    addInto(this.#speech, {
      total: seconds * truth.length,
      miss: seconds * Math.max(0, truth.length - found.length),
      falseAlarm: seconds * Math.max(0, found.length - truth.length),
      confusion,
      single: truth.length === 1 && found.length > 0 ? seconds : 0,
      singleConfusion: truth.length === 1 ? confusion : 0,
    });
  }

  #addOverlap(
    piece: Piece,
    mapping: ReadonlyMap<string, string>,
    segment: OverlapSegment,
    truth?: OverlapSegment,
  ): void {
    const { speakers = [], guessed = [], type } = segment;
    // Three people in one segment need not all speak at once.
    const named = speakers.length > 2 ? speakers.filter((name) => piece.found.includes(name)) : speakers;
    const names = named.map((name) => mapping.get(name) as string);
    const isPair = names.length > 1 && names.every((name) => piece.truth.includes(name));
    const trueOrder = truth?.speakers?.filter((name) => names.includes(name)) ?? [];
    const isUnguessed = speakers.length > 1 && guessed.length === 0;
    const secondsIf = (condition: boolean) => (condition ? lengthOf(piece) : 0);
    addInto(this.#overlap, {
      found: lengthOf(piece),
      pair: secondsIf(isPair),
      direction: secondsIf(isPair && names.every((name, index) => name === trueOrder[index])),
      type: secondsIf(type !== undefined && type === truth?.type),
      unguessed: secondsIf(isUnguessed),
      unguessedPair: secondsIf(isUnguessed && isPair),
    });
  }
}

const segmentAt = (segments: readonly OverlapSegment[], piece: Span): OverlapSegment | undefined =>
  spansNear(segments, piece).find(({ start, end }) => start <= piece.start && piece.end <= end) as OverlapSegment;

/** The scored time in which either side has speech, cut wherever a turn or one of `cuts` starts or ends. */
function piecesOf(truth: readonly Turn[], found: readonly Turn[], scored: Span[], cuts: readonly Span[]): Piece[] {
  const speaking = { truth: new Set<string>(), found: new Set<string>() };
  const changesOf = (turns: readonly Turn[], names: Set<string>) =>
    [...spansBySpeaker(turns)].flatMap(([name, spans]) =>
      intersect(spans, scored).flatMap(({ start, end }) => [
        { time: start, apply: () => names.add(name) },
        { time: end, apply: () => names.delete(name) },
      ]),
    );
  const changes = [
    ...changesOf(truth, speaking.truth),
    ...changesOf(found, speaking.found),
    ...cuts.flatMap(({ start, end }) => [start, end]).map((time) => ({ time, apply: undefined })),
  ].sort((a, b) => a.time - b.time);
  return changes.flatMap(({ time: start, apply }, index) => {
    apply?.();
    const end = changes[index + 1]?.time ?? start;
    if (end === start || speaking.truth.size + speaking.found.size === 0) return [];
    return [{ start, end, truth: [...speaking.truth], found: [...speaking.found] }];
  });
}
