import { EncodedPacketSink, MATROSKA, WEBM } from 'mediabunny';
import { ByteReader, hasText, MATROSKA_MAGIC } from '../byte-reader.ts';
import { BATCH_PACKETS, PacketPlayer } from '../codecs/packets.ts';
import { createXiphDecoder } from '../codecs/xiph.ts';
import { DURATION_SLACK_SECONDS, JITTER_SECONDS, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';
import { Container } from './container.ts';

/** Writers disagree on whether timestamps count the encoder's delay, so a track that is less late starts at 0. */
const MIN_LATENESS_SECONDS = 0.02;
/** More than the headers of a cluster and a block take. */
const MAX_HEADER_BYTES = 128;

/** A track of a WebM or Matroska file. Returns nothing unless it is Opus, Vorbis or FLAC. */
export async function openMatroska(reader: ByteReader, options: OpenOptions): Promise<Track | undefined> {
  const container = new Container(reader, [MATROSKA, WEBM], await findEnd(reader));
  return openTrack(container, reader, options).catch((error) => {
    throw container.explain(error, 'the WebM or Matroska header is damaged or cut short');
  });
}

async function openTrack(container: Container, reader: ByteReader, options: OpenOptions): Promise<Track | undefined> {
  const { input } = container;
  const firstByte = reader.position;
  const { track, audioTracks } = await container.pick(options.track);
  const codec = await track.getCodec();
  const setup = new Uint8Array(((await track.getDecoderConfig())?.description as Uint8Array | undefined) ?? []);
  const headers = codec === 'vorbis' ? splitVorbisHeaders(setup) : [setup];
  const decoder = createXiphDecoder(codec, headers, options.preferredRate);
  if (!decoder) return undefined;
  const { sampleRate, channelCount, bitDepth, lengthOf } = decoder;
  const origin = await container.origin();
  const lateness = (await track.getFirstTimestamp()) - origin;
  const statedEnd = (await track.getDurationFromMetadata()) ?? 0;
  const duration = statedEnd > origin ? statedEnd - origin : undefined;
  const isAlone = (await input.getTracks()).length === 1;
  const isFile = reader.source.size !== undefined;

  return {
    sampleRate,
    channelCount,
    bitDepth,
    audioTracks,
    duration,
    minDuration: isAlone && duration ? duration - DURATION_SLACK_SECONDS : undefined,
    paddingFrom: duration,
    seekable: isFile && lengthOf !== undefined,
    async *decode(from, findings) {
      const player = new PacketPlayer(decoder, from, findings, lateness < MIN_LATENESS_SECONDS ? 0 : lateness);
      const packets = new EncodedPacketSink(track);
      const giveUp = () => {
        if (container.readError) throw container.readError;
        findings.cutOff = true;
        return null;
      };
      const batch: Uint8Array[] = [];
      let last = await packets.getFirstPacket().catch(giveUp);
      let shift = player.time - (last?.timestamp ?? 0);
      for (let packet = last; packet && last; packet = await packets.getNextPacket(packet).catch(giveUp)) {
        const step = packet.timestamp - last.timestamp;
        // Only once the packets before it are decoded is it known whether a packet is late.
        if (!isFile || batch.length >= BATCH_PACKETS || Math.abs(step) > JITTER_SECONDS) {
          yield* player.play(batch.splice(0));
          const isNewClock = step < -JITTER_SECONDS || (step > 1 && packet.timestamp > (statedEnd || Infinity));
          if (isNewClock) shift = player.time - packet.timestamp;
          // A packet's number is its place in the file. With no other track, bytes that were passed over are damage.
          const passed = packet.sequenceNumber - last.sequenceNumber - last.byteLength;
          player.follow(packet.timestamp + shift, isAlone && step > JITTER_SECONDS && passed > MAX_HEADER_BYTES);
        }
        batch.push(packet.data);
        last = packet;
      }
      yield* player.play(batch);
      findings.end = player.time;
      // The duration is that of the longest track, and a picture may outlast its sound.
      if (!isAlone && isFile) findings.cutOff ||= (await input.computeDuration().catch(() => 0)) < statedEnd - 1;
      reader.seek(Math.max(container.keptFrom, firstByte + (last?.sequenceNumber ?? 1)));
      await reader.skipTo(MATROSKA_MAGIC);
    },
  };
}

/** Where another file is joined to this one, or else the size. mediabunny would list that file's tracks with these. */
async function findEnd({ source, position }: ByteReader): Promise<number | undefined> {
  if (source.size === undefined) return undefined;
  const reader = new ByteReader(source, position);
  // The header and the segment each have an ID of 4 bytes, and a size whose leading zeros give its length.
  for (let element = 0; element < 2; element++) {
    const [, , , , first = 0, ...rest] = (await reader.peek(12)).subarray(0, 12);
    const length = Math.clz32(first) - 24;
    reader.skip(5 + length + rest.slice(0, length).reduce((size, byte) => 256 * size + byte, first & (127 >> length)));
  }
  return hasText(await reader.peek(4), 0, MATROSKA_MAGIC) ? reader.position : source.size;
}

/** Three packets, after a count and the sizes of the first two, each as a sum of bytes (RFC 9559, section 10.3.2). */
function splitVorbisHeaders(setup: Uint8Array): Uint8Array[] {
  let at = 1;
  const [first, second] = [0, 0].map((size) => {
    while (setup[at] === 255) size += setup[at++];
    return size + setup[at++];
  });
  return [setup.subarray(at, at + first), new Uint8Array(), setup.subarray(at + first + second)];
}
