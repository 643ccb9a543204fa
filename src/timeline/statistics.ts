import { poolTalkOver } from './talk-over.ts';
import type { FailedRecording, OverlapResult, TalkOver } from './types.ts';

/** Overlap over speech time, and 0 where nobody speaks. */
export const shareOf = (overlapSeconds: number, speechSeconds: number): number =>
  speechSeconds > 0 ? overlapSeconds / speechSeconds : 0;

/** Running sums over a corpus. */
export class Totals {
  recordings = 0;
  failures = 0;
  duration = 0;
  speechSeconds = 0;
  overlapSeconds = 0;
  readonly verdicts = { pass: 0, fail: 0 };
  talkOver: TalkOver[] = [];
  readonly #roles: readonly string[];

  /** Talk-over is added up only for `roles`: names, such as agent and caller, that mean the same in every recording. */
  constructor(roles: readonly string[] = []) {
    this.#roles = roles;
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
    const entries = outcome.talkOver?.filter(({ speaker }) => this.#roles.includes(speaker)) ?? [];
    this.talkOver = poolTalkOver([...this.talkOver, ...entries]);
  }
}
