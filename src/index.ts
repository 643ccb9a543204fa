export { openAudio } from './audio/open.ts';
export { readAudio, readMono } from './audio/read.ts';
export type {
  AudioBufferLike,
  AudioInput,
  AudioStream,
  AudioTrack,
  OpenOptions,
  PcmEncoding,
  PcmFormat,
  Samples,
} from './audio/types.ts';
export { encodeWav, type WavEncoding } from './audio/wav-writer.ts';
export { openTracks, type Recording, type TrackOptions } from './channels/tracks.ts';
export type { ChannelMode } from './defaults.ts';
export {
  type AnalysisOptions,
  analyzeRecording,
  type DetectOptions,
  detectOverlap,
  type Progress,
} from './detect/analyze.ts';
export { type Clip, cutOverlap } from './detect/clips.ts';
export { createOverlapDetector, type LiveOptions, type OverlapDetector } from './detect/live.ts';
export type { MethodName } from './detect/methods.ts';
export { type SummaryOptions, summarize } from './detect/summarize.ts';
export { Spectrogram, type SpectrogramOptions } from './dsp/spectrogram.ts';
export { InputError, UsageError } from './errors.ts';
export { type BootstrapOptions, bootstrapInterval, type ConfidenceInterval } from './evaluation/bootstrap.ts';
export {
  DiarizationEvaluation,
  type DiarizationHypothesis,
  type DiarizationMetrics,
  type DiarizationReference,
} from './evaluation/diarization.ts';
export { Evaluation, type Hypothesis, type LengthRecall, type Metrics, type Reference } from './evaluation/metrics.ts';
export { averagePrecision, curveOf, equalErrorRate, type OperatingPoint } from './evaluation/ranking.ts';
export type { FormatOptions, RegionChoice } from './labels/format.ts';
export { type LabelOptions, overlapOfLabels, readLabels } from './labels/labels.ts';
export { type Region, regionsOf } from './labels/regions.ts';
export { FORMAT_NAMES, type FormatName, formatResult } from './labels/registry.ts';
export { readRttm, writeRttm } from './labels/rttm.ts';
export { type MarkOptions, markTranscript } from './labels/transcripts/mark.ts';
export { readUem, writeUem } from './labels/uem.ts';
export { type CnmfBases, type CnmfSettings, type CnmfShape, joinBases } from './paper/cnmf/bases.ts';
export { CnmfDecomposer } from './paper/cnmf/decomposer.ts';
export { type CnmfState, initialCnmfState, OnlineCnmf } from './paper/cnmf/online.ts';
export { type EnrollOptions, enrollSpeakers } from './paper/enrolment/enroll.ts';
export { type MixInput, type MixOptions, type Mixture, mixRecordings } from './paper/mixing/mix.ts';
export { GammatoneFilterbank, gammatoneBandwidth, logSpaced } from './paper/pyknogram/gammatone.ts';
export { Pyknogram } from './paper/pyknogram/pyknogram.ts';
export { type SeparatedEnergy, separateEnergy, teagerEnergy } from './paper/pyknogram/teager.ts';
export type { VoiceSamples } from './speakers/voices.ts';
export type { Analysis } from './timeline/analysis.ts';
export type { LiveUpdate } from './timeline/follower.ts';
export type { Frames } from './timeline/frames.ts';
export { completeTurns, poolTalkOver, renameSpeakers } from './timeline/talk-over.ts';
export type {
  FailedRecording,
  OverlapResult,
  OverlapSegment,
  OverlapType,
  Span,
  TalkOver,
  TrackUse,
  Turn,
} from './timeline/types.ts';
export { type CutOptions, type UsableSpan, usableSpans } from './timeline/usable.ts';
