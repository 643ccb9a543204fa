import type { MPEGDecoder } from 'mpg123-decoder';
import { joinBytes } from '../../dsp/arrays.ts';
import { type PacketDecoder, whenReady } from './packets.ts';
import { quietly } from './quietly.ts';

interface Mp3Stream {
  sampleRate: number;
  channelCount: number;
  /** Samples that each packet holds for a channel. */
  length: number;
}

/** After this many, the synthesis filter's ring buffer is back where it began. */
const CYCLE_PACKETS = 8;

/** Takes whole MPEG frames, without the one that holds the encoder's tag. */
export function createMp3Decoder({ sampleRate, channelCount, length }: Mp3Stream, delay: number): PacketDecoder {
  let mpg123: MPEGDecoder | undefined;
  return {
    sampleRate,
    channelCount,
    delay,
    cycle: CYCLE_PACKETS * length,
    lengthOf: () => length,
    async decode(packets) {
      mpg123 ??= await whenReady(new (await import('mpg123-decoder')).MPEGDecoder({ enableGapless: false }));
      const decoder = mpg123;
      // Mono comes out twice.
      return quietly(() => decoder.decode(joinBytes(packets))).channelData.slice(0, channelCount);
    },
  };
}
