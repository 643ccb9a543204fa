import { CHANNEL_MODES, type ChannelMode } from '../defaults.ts';
import { UsageError } from '../errors.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import { mixScorer, monoScorer } from './mix.ts';
import { atSampleRate } from './resampling-detector.ts';
import type { Scorer } from './scorer.ts';

export interface ChannelOptions {
  /** Whether the channels are a mix or one talker each. `auto`, the default, listens and decides. */
  channels?: ChannelMode;
  /** The talkers on separate channels, in order. By default "channel 1", "channel 2" and so on. */
  channelNames?: readonly string[];
}

export async function createScorer(
  method: LoadedMethod,
  { sampleRate, channelCount }: { sampleRate: number; channelCount: number },
  { channels = 'auto', channelNames = [] }: ChannelOptions,
): Promise<Scorer> {
  if (!CHANNEL_MODES.includes(channels)) throw new UsageError(`channels must be one of ${CHANNEL_MODES.join(', ')}`);
  if (new Set(channelNames).size < channelNames.length || channelNames.includes('')) {
    throw new UsageError('each channel needs a name of its own');
  }
  const createAtRate = () => atSampleRate(method.createMixDetector(), sampleRate);
  if (channelCount === 1) return monoScorer(createAtRate());
  // The other methods cannot tell a voice from a noise, so they take channels apart only when told to.
  if (channels === 'mix' || (channels === 'auto' && !method.traits.recognisesSpeech)) {
    return mixScorer(createAtRate(), channelCount);
  }
  const names = Array.from({ length: channelCount }, (_, index) => channelNames[index] ?? `channel ${index + 1}`);
  if (channels === 'separate') return new (await import('./separate.ts')).SeparateScorer(method, sampleRate, names);
  return new (await import('./auto.ts')).AutoScorer(method, sampleRate, names);
}
