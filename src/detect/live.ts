import { toFloatChannels } from '../audio/formats/samples.ts';
import { checkLayout, checkSamples } from '../audio/limits.ts';
import { AudioFault } from '../audio/track.ts';
import type { Samples } from '../audio/types.ts';
import type { ChannelOptions } from '../channels/choose.ts';
import { InputError, UsageError } from '../errors.ts';
import type { LiveUpdate } from '../timeline/follower.ts';
import type { SegmentOptions } from '../timeline/segments.ts';
import { Listener } from './listener.ts';
import { loadMethod, type MethodOptions } from './methods.ts';

/** What `createOverlapDetector` takes. */
export interface LiveOptions extends MethodOptions, ChannelOptions, SegmentOptions {
  /** In Hz. */
  sampleRate: number;
  /** 1 unless told otherwise. */
  channelCount?: number;
}

/** Finds overlap in audio as it arrives, in constant memory. Any chunking gives the segments of the whole recording. */
export interface OverlapDetector {
  /** Seconds per frame. */
  readonly step: number;
  readonly threshold: number;
  /** Seconds of audio past a segment's end after which it has been given out. */
  readonly delay: number;
  /** Takes mono samples, or an array per channel, as floats from −1 to 1 or as 16-bit integers. */
  push(samples: Samples['samples']): LiveUpdate;
  /** Ends the stream. */
  flush(): LiveUpdate;
}

/** Starts following live audio. Of the ways to name speakers, channels and `voices` work here. */
export async function createOverlapDetector(options: LiveOptions): Promise<OverlapDetector> {
  const { sampleRate, channelCount = 1 } = options;
  checked(() => checkLayout({ sampleRate, channelCount }));
  const listener = await Listener.create(
    await loadMethod(options),
    { sampleRate, channelCount },
    { ...options, keeps: false, follows: true },
  );
  let ended = false;
  const checkOpen = () => {
    if (ended) throw new UsageError('this detector has been flushed; create another for a new stream');
  };
  return {
    step: listener.scorer.layout.step,
    threshold: listener.rules.threshold,
    delay: listener.delay,
    push(samples) {
      checkOpen();
      const channels = toChannels(samples, channelCount);
      checked(() => checkSamples(channels, listener.position, sampleRate));
      return listener.push(channels) as LiveUpdate;
    },
    flush() {
      checkOpen();
      ended = true;
      return listener.flush() as LiveUpdate;
    },
  };
}

function toChannels(samples: Samples['samples'], channelCount: number): readonly Float32Array[] {
  try {
    const channels = toFloatChannels(samples);
    if (channels.length === channelCount) return channels;
  } catch (error) {
    if (!(error instanceof AudioFault)) throw error;
  }
  throw new UsageError(
    `push takes an equally long Float32Array or Int16Array for each channel, and channelCount is ${channelCount}`,
  );
}

function checked(check: () => void): void {
  try {
    check();
  } catch (error) {
    throw error instanceof AudioFault ? new InputError('live audio', error.message) : error;
  }
}
