import { poolTalkOver } from './talk-over.ts';
import type { FailedRecording, OverlapResult, TalkOver } from './types.ts';

/** Overlap over speech time, and 0 where nobody speaks. */
export const shareOf = (overlapSeconds: number, speechSeconds: number): number =>
  speechSeconds > 0 ? overlapSeconds / speechSeconds : 0;

/** Whether a name is only a place in one recording, such as "speaker 2", "SPEAKER_00" or "B". */
export const isNumbered = (name: string): boolean =>
  /^((speaker|spkr?|channel|track)[ _-]?(\d+|[a-z])|s?\d{1,2}|[a-z])$/i.test(name);

/** Running sums over a corpus. */
export class Totals {
  recordings = 0;
  failures = 0;
  duration = 0;
  speechSeconds = 0;
  overlapSeconds = 0;
  readonly verdicts = { pass: 0, fail: 0 };
  talkOver: TalkOver[] = [];
  readonly #poolsTalkOver: boolean;

  /** Talk-over is added up only where names, such as agent and caller, mean the same in every recording. */
  constructor(poolsTalkOver = false) {
    this.#poolsTalkOver = poolsTalkOver;
  }

  add(outcome: OverlapResult | FailedRecording): void {
    if ('error' in outcome) {
      this.failures++;
      return;
    }
    this.recordings++;
    this.duration += outcome.duration;
    this.speechSeconds += outcome.speechSeconds;
    this.overlapSeconds += outcome.overlapSeconds;
    if (outcome.verdict) this.verdicts[outcome.verdict]++;
    if (!this.#poolsTalkOver) return;
    const entries = outcome.talkOver?.filter(({ speaker, over }) => !isNumbered(speaker) && !isNumbered(over)) ?? [];
    this.talkOver = poolTalkOver([...this.talkOver, ...entries]);
  }
}
