import type { ScorecardFormat } from '../../evaluation/scorecard.ts';
import type { DetectionFlags } from '../detection.ts';

export interface EvalFlags extends DetectionFlags {
  reference?: string;
  uem?: string;
  tiers?: string[];
  hypothesis?: string;
  format?: ScorecardFormat;
  out?: string;
}
