// What the experiment varies, apart from the code so that the command line can list it without loading that.
import { METHODS, type MethodName } from '../../detect/methods.ts';

/** Scores a trial by its RMS. It must do no better than chance, or the trials give their answer away. */
export const CONTROL = 'loudness';
export type Contender = MethodName | typeof CONTROL;
export const CONTENDERS: readonly Contender[] = [...(Object.keys(METHODS) as MethodName[]), CONTROL];

export interface Design {
  readonly methods: readonly Contender[];
  /** Of one talker, and as many of two in each condition. */
  readonly trials: number;
  readonly seed: number;
  /** In dB. */
  readonly sirs: readonly number[];
  /** Seconds of a trial, at each of the SIRs. */
  readonly seconds: number;
  /** Other lengths of a trial, at the first SIR. */
  readonly lengths: readonly number[];
  /** The most speech a speaker that CNMF learns from. */
  readonly enrollSeconds: number;
}

export const DEFAULT_DESIGN: Design = {
  methods: CONTENDERS,
  trials: 200,
  seed: 1,
  sirs: [0, 3, 6, 9],
  seconds: 2,
  lengths: [0.5, 1, 2, 4],
  enrollSeconds: 60,
};

/** A kind of clip: one talker where `sir` is null, and otherwise two. */
export interface Condition {
  readonly seconds: number;
  readonly sir: number | null;
}

/** The clips of each trial, by length. */
export function conditionsOf({ sirs, seconds: main, lengths }: Design): Condition[] {
  return [...new Set([main, ...lengths])].flatMap((seconds) =>
    [null, ...(seconds === main ? sirs : sirs.slice(0, 1))].map((sir) => ({ seconds, sir })),
  );
}
