import { CHANNEL_MODES, type ChannelMode } from '../defaults.ts';
import { UsageError } from '../errors.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import { MixScorer, type Scorer } from './mix.ts';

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
  // The other methods cannot tell a voice from a noise, so they take channels apart only when told to.
  if (channelCount === 1 || channels === 'mix' || (channels === 'auto' && !method.traits.recognisesSpeech)) {
    return new MixScorer(method, sampleRate, channelCount);
  }
  const names = Array.from({ length: channelCount }, (_, index) => channelNames[index] ?? `channel ${index + 1}`);
  return new (await import('./auto.ts')).ChannelScorer(method, sampleRate, names, channels === 'separate');
}
