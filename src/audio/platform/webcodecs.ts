import { ADTS, type AudioSample, AudioSampleSink, FLAC, MATROSKA, MP4, MPEG_TS, OGG, QTFF, WEBM } from 'mediabunny';
import { ByteReader, blobSource } from '../byte-reader.ts';
import { BATCH_PACKETS, silence } from '../codecs/packets.ts';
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
import { decodeTrack } from './webcodecs-decoder.ts';

/** Decoded before a place that is sought, since a packet leans on those before it. */
const PRE_ROLL_SECONDS = 0.5;

/** Decodes an audio track with the browser's own codecs. */
export async function openWithWebCodecs(reader: ByteReader, options: OpenOptions): Promise<Track> {
  const whole = reader.source.size === undefined ? await readAll(reader) : reader;
  const container = new Container(whole, [MP4, QTFF, MATROSKA, WEBM, OGG, FLAC, MPEG_TS, ADTS]);
  try {
    const { track, audioTracks } = await container.pick(options.track);
    const codec = (await track.getCodec()) ?? 'the audio';
    if (!(await track.canDecode())) throw new AudioFault(`this browser cannot decode ${codec}; convert it to WAV`);
    // mediabunny converts uncompressed samples itself.
    const samplesFrom = (start: number) =>
      /^pcm|law$/.test(codec) ? new AudioSampleSink(track).samples(start) : decodeTrack(track, start);
    // A container may understate the rate and the channels, as with HE-AAC, so the decoder is asked.
    const probe = samplesFrom(-Infinity);
    const { value: first } = await probe.next();
    await probe.return();
    if (!first) throw new AudioFault('the audio track is empty');
    const { sampleRate, numberOfChannels: channelCount } = first;
    first.close();
    const origin = await container.origin();
    const duration = (await track.computeDuration()) - origin;
    const format = await container.input.getFormat();
    // Other containers state the end of their longest track.
    const hasOwnEnd = format === MP4 || format === QTFF || (await container.input.getTracks()).length === 1;
    const stated = hasOwnEnd && (await track.getDurationFromMetadata());
    return {
      sampleRate,
      channelCount,
      audioTracks,
      duration,
      minDuration: (stated ? stated - origin : duration) - DURATION_SLACK_SECONDS,
      paddingFrom: duration,
      seekable: true,
      async *decode(from, findings) {
        findings.end = Math.min(from, duration);
        try {
          for await (const block of toBlocks(samplesFrom(origin + from - PRE_ROLL_SECONDS), origin)) {
            findings.end = endOf(block);
            yield block;
          }
          if (format !== ADTS) return;
          // mediabunny ends bare AAC at a change of rate.
          const { averageBitrate } = await track.computePacketStats();
          findings.hasLeftover = (averageBitrate * duration) / 8 < 0.95 * ((whole.source.size ?? 0) - whole.position);
        } catch (error) {
          throw container.explain(error, 'the browser could not decode all of the audio');
        }
      },
      close: () => container.input.dispose(),
    };
  } catch (error) {
    throw container.explain(error, 'not audio in a format that a browser reads');
  }
}

/** A decoder gives a few hundredths of a second at a time, and each block has a cost in every later stage. */
async function* toBlocks(samples: AsyncIterable<AudioSample>, origin: number): AsyncGenerator<Block> {
  const batch: AudioSample[] = [];
  let [start, end] = [0, Number.NaN];
  const join = createJoiner();
  for await (const sample of samples) {
    const stated = sample.timestamp - origin;
    const isJump = !(stated > end - JITTER_SECONDS) || isPause(stated - end - JITTER_SECONDS);
    const isAlike = sample.sampleRate === batch[0]?.sampleRate && sample.numberOfChannels === batch[0].numberOfChannels;
    if (batch.length > 0 && (isJump || !isAlike || batch.length === BATCH_PACKETS)) yield join(batch.splice(0), start);
    if (isJump) end = stated;
    if (batch.push(sample) === 1) start = end;
    end += sample.duration;
  }
  if (batch.length > 0) yield join(batch, start);
}

function createJoiner() {
  let room: Float32Array[] = [];
  return (samples: AudioSample[], time: number): Block => {
    const [{ sampleRate, numberOfChannels }] = samples;
    const length = samples.reduce((sum, { numberOfFrames }) => sum + numberOfFrames, 0);
    if (room.length !== numberOfChannels || room[0].length < length) room = silence(numberOfChannels, length);
    const channels = room.map((plane) => plane.subarray(0, length));
    let offset = 0;
    for (const sample of samples) {
      for (const [planeIndex, plane] of channels.entries()) {
        sample.copyTo(plane.subarray(offset), { planeIndex, format: 'f32-planar' });
      }
      offset += sample.numberOfFrames;
      sample.close();
    }
    return { time, sampleRate, channels };
  };
}

/** An MP4 may keep its index at the end. */
async function readAll(reader: ByteReader): Promise<ByteReader> {
  const parts: BlobPart[] = [];
  for await (const chunk of reader.chunks()) parts.push(chunk);
  return new ByteReader(blobSource(new Blob(parts)));
}
