import type { FailedRecording, OverlapResult } from '../timeline/types.ts';

export const REGION_CHOICES = ['overlap', 'clean', 'both'] as const;
export type RegionChoice = (typeof REGION_CHOICES)[number];

export interface FormatOptions {
  /** Overlapped regions, clean single-speaker ones, or both. Formats with tiers hold both unless told, others overlap. */
  regions?: RegionChoice;
  /** The recording's name in RTTM. By default its file name without folder and extension. */
  id?: string;
  /** Where an ELAN file finds the recording, as URLs. By default it looks beside itself. */
  media?: { absolute: string; relative: string };
}

/** A way to write results. A file is `header`, then the text of each recording. */
export interface OutputFormat {
  readonly title: string;
  /** With its dot. */
  readonly extension: string;
  readonly mediaType: string;
  /** Whether several recordings can share one file. */
  readonly shareable: boolean;
  readonly header?: string;
  write(result: OverlapResult, options?: FormatOptions): string;
  /** Present where the format has a place for a recording that failed. */
  writeFailure?(failure: FailedRecording): string;
}
