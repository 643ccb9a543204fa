export type { AudioInput, Samples } from './audio/types.ts';
export type { ChannelMode } from './defaults.ts';
export type { MethodName } from './detectors/methods.ts';
export { InputError, UsageError } from './errors.ts';
export {
  type AnalysisOptions,
  analyzeRecording,
  type DetectOptions,
  detectOverlap,
  type Progress,
} from './pipeline/analyze.ts';
export { createOverlapDetector, type LiveOptions, type OverlapDetector } from './pipeline/live.ts';
export { openTracks } from './pipeline/tracks.ts';
export type { Analysis } from './timeline/analysis.ts';
export type { LiveUpdate } from './timeline/follower.ts';
export { talkOver } from './timeline/statistics.ts';
export { type SummaryOptions, summarize } from './timeline/summarize.ts';
export type { OverlapResult, OverlapSegment, Span, TalkOver, Turn } from './timeline/types.ts';
