export { openAudio } from './audio/open.ts';
export { readAudio, readMono } from './audio/read.ts';
export type { AudioInput, AudioStream, OpenOptions, PcmEncoding, PcmFormat, Samples } from './audio/types.ts';
export { encodeWav, type WavEncoding } from './audio/wav-writer.ts';
export { type Clip, cutOverlap } from './cut/clips.ts';
export { type CutOptions, usableSpans } from './cut/usable.ts';
export type { ChannelMode } from './defaults.ts';
export type { MethodName } from './detectors/methods.ts';
export { type CnmfBases, type CnmfSettings, type CnmfShape, joinBases } from './dsp/cnmf/bases.ts';
export { CnmfDecomposer } from './dsp/cnmf/decomposer.ts';
export { type CnmfState, initialCnmfState, OnlineCnmf } from './dsp/cnmf/online.ts';
export { GammatoneFilterbank, gammatoneBandwidth, logSpaced } from './dsp/gammatone.ts';
export { Pyknogram } from './dsp/pyknogram.ts';
export { Spectrogram, type SpectrogramOptions } from './dsp/spectrogram.ts';
export { type SeparatedEnergy, separateEnergy, teagerEnergy } from './dsp/teager.ts';
export { type EnrollOptions, enrollSpeakers } from './enrolment/enroll.ts';
export { InputError, UsageError } from './errors.ts';
export { type BootstrapOptions, bootstrapInterval, type ConfidenceInterval } from './evaluation/bootstrap.ts';
export { Evaluation, type Hypothesis, type LengthRecall, type Metrics, type Reference } from './evaluation/metrics.ts';
export { type MixInput, type MixOptions, type Mixture, mixRecordings } from './evaluation/mix.ts';
export { averagePrecision, curveOf, equalErrorRate, type OperatingPoint } from './evaluation/ranking.ts';
export type { FormatOptions, RegionChoice } from './formats/format.ts';
export { type LabelOptions, overlapOfLabels, readLabels } from './formats/labels.ts';
export { type Region, regionsOf } from './formats/regions.ts';
export { FORMAT_NAMES, type FormatName, formatResult } from './formats/registry.ts';
export { readRttm, writeRttm } from './formats/rttm.ts';
export { readUem, writeUem } from './formats/uem.ts';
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
export type { Frames } from './timeline/frames.ts';
export { type SummaryOptions, summarize } from './timeline/summarize.ts';
export { poolTalkOver } from './timeline/talk-over.ts';
export type { FailedRecording, OverlapResult, OverlapSegment, Span, TalkOver, Turn } from './timeline/types.ts';
