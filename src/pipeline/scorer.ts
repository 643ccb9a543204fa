import { CHANNEL_MODES, type ChannelMode } from '../defaults.ts';
import type { Frames } from '../detectors/detector.ts';
import { UsageError } from '../errors.ts';
import type { FrameLayout } from '../timeline/analysis.ts';
import type { LoadedMethod } from './method.ts';
import { atSampleRate } from './resampling-detector.ts';

export interface ChannelOptions {
  /** Whether the channels are a mix or one talker each. `auto`, the default, listens and decides. */
  channels?: ChannelMode;
  /** The talkers on separate channels, in order. By default "channel 1", "channel 2" and so on. */
  channelNames?: readonly string[];
}

/** Like a `Detector`, for audio at any rate and with any number of channels. */
export interface Scorer {
  readonly layout: FrameLayout;
  readonly lookAhead: number;
  readonly memory?: number;
  push(channels: readonly Float32Array[]): Frames;
  flush(): Frames;
}

export async function createScorer(
  method: LoadedMethod,
  { sampleRate }: { sampleRate: number; channelCount: number },
  { channels = 'auto' }: ChannelOptions,
): Promise<Scorer> {
  if (!CHANNEL_MODES.includes(channels)) throw new UsageError(`channels must be one of ${CHANNEL_MODES.join(', ')}`);
  const detector = atSampleRate(method.createDetector(), sampleRate);
  const { step, threshold, presets, speakers, lookAhead, memory } = detector;
  return {
    layout: { step, threshold, presets, talkers: speakers && { kind: 'voices', names: speakers } },
    lookAhead,
    memory,
    push: (all) => detector.push(all.length > 1 ? all[0].map((x, i) => x + all[1][i]) : all[0]),
    flush: () => detector.flush(),
  };
}
