import { ADTS, type AudioSample, AudioSampleSink, FLAC, MATROSKA, MP4, MPEG_TS, OGG, QTFF, WEBM } from 'mediabunny';
import { concatenate } from '../../dsp/arrays.ts';
import { ByteReader, blobSource } from '../byte-reader.ts';
import { BATCH_PACKETS } from '../codecs/packets.ts';
import { Container } from '../formats/container.ts';
import {
  AudioFault,
  type Block,
  DURATION_SLACK_SECONDS,
  endOf,
  isPause,
  JITTER_SECONDS,
  type Track,
} from '../track.ts';
import type { OpenOptions } from '../types.ts';

/** Decoded before a place that is sought, since a packet leans on those before it. */
const PRE_ROLL_SECONDS = 0.5;

/** Decodes an audio track with the browser's own codecs. */
export async function openWithWebCodecs(reader: ByteReader, options: OpenOptions): Promise<Track> {
  const whole = reader.source.size === undefined ? await readAll(reader) : reader;
  const container = new Container(whole, [MP4, QTFF, MATROSKA, WEBM, OGG, FLAC, MPEG_TS, ADTS]);
  try {
    const { track, audioTracks } = await container.pick(options.track);
    if (!(await track.canDecode())) {
      throw new AudioFault(`this browser cannot decode ${(await track.getCodec()) ?? 'the audio'}; convert it to WAV`);
    }
    const sink = new AudioSampleSink(track);
    // A container may understate the rate and the channels, as with HE-AAC, so the decoder is asked.
    let first: Block | undefined;
    for await (const sample of sink.samples()) {
      first = toBlock(sample, 0);
      break;
    }
    if (!first) throw new AudioFault('the audio track is empty');
    const origin = await container.origin();
    const duration = (await track.computeDuration()) - origin;
    return {
      sampleRate: first.sampleRate,
      channelCount: first.channels.length,
      audioTracks,
      duration,
      minDuration: duration - DURATION_SLACK_SECONDS,
      paddingFrom: duration,
      seekable: true,
      async *decode(from, findings) {
        const start = from > PRE_ROLL_SECONDS ? origin + from - PRE_ROLL_SECONDS : undefined;
        findings.end = Math.min(from, duration);
        try {
          for await (const block of joinSamples(sink.samples(start), origin)) {
            findings.end = endOf(block);
            yield block;
          }
        } catch (error) {
          throw container.explain(error, 'the browser could not decode all of the audio');
        }
      },
      close: () => container.input.dispose(),
    };
  } catch (error) {
    container.input.dispose();
    throw container.explain(error, 'not audio in a format that a browser reads');
  }
}

/** A decoder gives a few hundredths of a second at a time, and each block has a cost in every later stage. */
async function* joinSamples(samples: AsyncIterable<AudioSample>, origin: number): AsyncGenerator<Block> {
  const batch: Block[] = [];
  let time: number | undefined;
  for await (const sample of samples) {
    const stated = sample.timestamp - origin;
    const isLate = time === undefined || isPause(stated - time - JITTER_SECONDS);
    const block = toBlock(sample, isLate || time === undefined ? stated : time);
    const isAlike = block.sampleRate === batch[0]?.sampleRate && block.channels.length === batch[0].channels.length;
    if (batch.length > 0 && (isLate || !isAlike || batch.length === BATCH_PACKETS)) yield join(batch.splice(0));
    batch.push(block);
    time = endOf(block);
  }
  if (batch.length > 0) yield join(batch);
}

const join = (blocks: Block[]): Block => ({
  ...blocks[0],
  channels: blocks[0].channels.map((_, index) => concatenate(blocks.map(({ channels }) => channels[index]))),
});

function toBlock(sample: AudioSample, time: number): Block {
  const channels = Array.from({ length: sample.numberOfChannels }, (_, planeIndex) => {
    const plane = new Float32Array(sample.numberOfFrames);
    sample.copyTo(plane, { planeIndex, format: 'f32-planar' });
    return plane;
  });
  sample.close();
  return { time, sampleRate: sample.sampleRate, channels };
}

/** An MP4 may keep its index at the end. */
async function readAll(reader: ByteReader): Promise<ByteReader> {
  const parts: BlobPart[] = [];
  for await (const chunk of reader.chunks()) parts.push(chunk);
  return new ByteReader(blobSource(new Blob(parts)));
}
