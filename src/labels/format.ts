import type { FailedRecording, OverlapResult, OverlapSegment } from '../timeline/types.ts';

export const REGION_CHOICES = ['overlap', 'clean', 'both', 'speakers'] as const;
/** Overlapped regions, clean single-speaker ones, both, or every speaker's turns. */
export type RegionChoice = (typeof REGION_CHOICES)[number];

/** How a result is written. */
export interface FormatOptions {
  /** Formats with tiers hold `both` unless told, and the others `overlap`. */
  regions?: RegionChoice;
  /** The recording's name in RTTM. By default its file name without folder and extension. */
  id?: string;
  /** Where ELAN and Premiere find the recording, as URLs. By default they look beside the file. */
  media?: { absolute: string; relative: string };
  /** Frames per second, for Resolve and Premiere: such as 25, 29.97, or `'29.97df'` for drop-frame timecode. By default 24. */
  frameRate?: number | string;
  /** Where the recording starts on the timeline: by default `01:00:00:00` in Resolve, and `00:00:00:00` in Premiere. */
  startTimecode?: string;
  /** The names that the channels were given. Text then says if they went unused, and `speakers` lists a silent person. */
  channelNames?: readonly string[];
}

/** A way to write results. A file is `header`, then the text of each recording. */
export interface OutputFormat {
  readonly title: string;
  /** With its dot. */
  readonly extension: string;
  readonly mediaType: string;
  /** Whether several recordings can share one file. */
  readonly shareable: boolean;
  /** Whether it needs `turns` whatever the regions. */
  readonly needsSpeakers?: boolean;
  readonly header?: string;
  /** Throws an `InputError` if it is to list speakers and the result knows none. */
  write(result: OverlapResult, options?: FormatOptions): string;
  /** Present where the format has a place for a recording that failed. */
  writeFailure?(failure: FailedRecording): string;
  /** Present where a segment is a line that stands alone, which can be printed as soon as it closes. */
  writeSegment?(segment: OverlapSegment, recording: { file: string; id: string }): string;
  /** What follows the last of those lines. */
  writeEnd?(result: OverlapResult, options?: FormatOptions): string;
}

/** Why the recording was not heard whole, if it was not. */
export const warningOf = ({ warning, truncated }: OverlapResult): string | undefined =>
  warning ?? (truncated && 'the file is truncated');
