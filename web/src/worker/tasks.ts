// Everything that takes time runs here, in a worker, on the library that the command line uses.
import { expose, proxy } from 'comlink';
import { createOverlapDetector, type LiveOptions } from '../../../src/detect/live.ts';
import { type ImageKind, paintTimeFrequency } from '../../../src/report/plot/time-frequency.ts';
import { createReport, type ReportOptions } from '../../../src/report/report.ts';
import { readSound, type Sound } from '../../../src/report/sound.ts';
import type { Outcome } from '../../../src/report/study.ts';
import type { OverlapResult, Span } from '../../../src/timeline/types.ts';
import { finish, listen, plan } from './hear.ts';

const tasks = {
  plan,
  listen,
  finish,
  readSound,

  async paint(sound: Sound, span: Span, kind: ImageKind, maxWidth: number) {
    const { samples, sampleRate } = await readSound(sound, span, { mono: true });
    return paintTimeFrequency(samples[0], sampleRate, kind, maxWidth);
  },

  /** `audio` holds each result's files, by name, if the report is to have clips. */
  report(results: Outcome[], options: ReportOptions, audio?: Map<string, readonly File[]>) {
    const clips = audio && { source: ({ file }: OverlapResult) => audio.get(file) ?? file };
    return createReport(results, { ...options, clips });
  },

  async follow(options: LiveOptions) {
    return proxy(await createOverlapDetector(options));
  },
};

export type Tasks = typeof tasks;

expose(tasks);
