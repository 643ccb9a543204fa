import { ALL_FORMATS, AudioSampleSink, BlobSource, Input } from 'mediabunny';
import type { ByteReader } from '../byte-reader.ts';
import { checkSamples } from '../limits.ts';
import { AudioFault, type Block, isPlausibleGap, JITTER_SECONDS, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';

/** Decoded before a place that is sought, since a packet leans on those before it. */
const PRE_ROLL_SECONDS = 0.5;

/** Decodes the first audio track with the browser's own codecs. */
export async function openWithWebCodecs(reader: ByteReader, options: OpenOptions): Promise<Track> {
  const blob = reader.source.blob ?? (await readAll(reader));
  const input = new Input({ source: new BlobSource(blob), formats: ALL_FORMATS });
  try {
    const all = await input.getAudioTracks();
    const track = all[(options.track ?? 1) - 1];
    if (!track) throw new AudioFault('there is no audio track');
    if (!(await track.canDecode()))
      throw new AudioFault('this browser cannot decode the audio; convert it to WAV first');
    const sink = new AudioSampleSink(track);
    // A container may understate both, as with HE-AAC, so the decoder is asked.
    const first = await sink.getSample(await track.getFirstTimestamp());
    if (!first) throw new AudioFault('the audio track is empty');
    const { sampleRate, numberOfChannels: channelCount, timestamp } = first;
    first.close();
    // A broadcast's clock may start at any time, which is no silence at the recording's start.
    const origin = timestamp > 0 && !isPlausibleGap(timestamp * sampleRate, sampleRate) ? timestamp : 0;
    return {
      sampleRate,
      channelCount,
      frameCount: Math.round(((await track.computeDuration()) - origin) * sampleRate),
      seekable: true,
      audioTracks: await Promise.all(all.map(async (each) => ({ name: (await each.getName()) ?? undefined }))),
      decode: (from) => play(sink, { sampleRate, channelCount, origin }, from / sampleRate - PRE_ROLL_SECONDS),
      close: () => input.dispose(),
    };
  } catch (cause) {
    input.dispose();
    throw cause instanceof AudioFault ? cause : new AudioFault('not audio in a format that a browser reads', { cause });
  }
}

/** From `start` seconds after `origin`, or from the beginning if that is not positive. */
async function* play(
  sink: AudioSampleSink,
  { sampleRate, channelCount, origin }: { sampleRate: number; channelCount: number; origin: number },
  start: number,
): AsyncGenerator<Block, boolean> {
  let position: number | undefined;
  try {
    for await (const sample of sink.samples(start > 0 ? origin + start : undefined)) {
      const stated = Math.round((sample.timestamp - origin) * sampleRate);
      position ??= start > 0 ? stated : Math.min(0, stated);
      if (isPlausibleGap(stated - position - JITTER_SECONDS * sampleRate, sampleRate)) position = stated;
      const channels = Array.from({ length: channelCount }, (_, planeIndex) => {
        const plane = new Float32Array(sample.numberOfFrames);
        sample.copyTo(plane, { planeIndex, format: 'f32-planar' });
        return plane;
      });
      sample.close();
      checkSamples(channels, position, sampleRate);
      yield { position, channels };
      position += channels[0].length;
    }
  } catch (cause) {
    throw cause instanceof AudioFault
      ? cause
      : new AudioFault('the browser could not decode all of the audio', { cause });
  }
  return false;
}

async function readAll(reader: ByteReader): Promise<Blob> {
  const parts: BlobPart[] = [];
  for await (const chunk of reader.chunks()) parts.push(chunk);
  return new Blob(parts);
}
