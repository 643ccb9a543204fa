// Not mediabunny's sink, which takes several times as long: a call of a browser's decoder costs more than its work.
import { AudioSample, type EncodedPacket, EncodedPacketSink, type InputAudioTrack } from 'mediabunny';
import { joinBytes } from '../../dsp/arrays.ts';

/** AAC packets for each call, where the decoder takes several. */
const JOINED_PACKETS = 32;
/** Calls that the decoder works on, on a thread of its own, while this one goes on. */
const MAX_QUEUED_CALLS = 16;
/** No lossy packet is longer, so a longer step may be a pause. */
const MAX_PACKET_SECONDS = 0.3;

/** The track's samples from about `start` seconds on the container's clock. */
export async function* decodeTrack(track: InputAudioTrack, start: number): AsyncGenerator<AudioSample, void> {
  const config = (await track.getDecoderConfig()) as AudioDecoderConfig;
  const sink = new EncodedPacketSink(track);
  async function* decodeFrom(time: number, perCall: number) {
    let packet = (time > 0 && (await sink.getPacket(time))) || (await sink.getFirstPacket());
    while (packet) packet = yield* decodeRun(config, sink, packet, perCall);
  }
  let reached = start;
  if ((await track.getCodec()) === 'aac' && (await takesJoinedPackets(config, sink))) {
    try {
      for await (const sample of decodeFrom(start, JOINED_PACKETS)) {
        reached = sample.timestamp;
        yield sample;
      }
      return;
    } catch {
      // Bytes that trail a packet harm only a joined one. A true fault comes up again.
    }
  }
  yield* decodeFrom(reached - MAX_PACKET_SECONDS, 1);
}

/** WebCodecs does not promise this, so it is tried. Some decoders give nothing for the first packet. */
async function takesJoinedPackets(config: AudioDecoderConfig, sink: EncodedPacketSink): Promise<boolean> {
  const packets: Uint8Array[] = [];
  for await (const { data } of sink.packets()) if (packets.push(data) === JOINED_PACKETS) break;
  let outputs = 0;
  const output = (data: AudioData) => {
    outputs++;
    data.close();
  };
  const decoder = new AudioDecoder({ output, error() {} });
  decoder.configure(config);
  decoder.decode(new EncodedAudioChunk({ type: 'key', timestamp: 0, data: joinBytes(packets) }));
  await decoder.flush().then(
    () => decoder.close(),
    () => {},
  );
  return outputs >= JOINED_PACKETS - 1;
}

/** Decodes up to a pause, which a decoder's own timestamps would close, and returns the packet after it. */
async function* decodeRun(config: AudioDecoderConfig, sink: EncodedPacketSink, first: EncodedPacket, perCall: number) {
  const samples: AudioSample[] = [];
  let time: number | undefined;
  let wake = () => {};
  const decoder = new AudioDecoder({
    output(data) {
      const sample = new AudioSample(data);
      time ??= first.timestamp + sample.timestamp;
      sample.setTimestamp(time);
      time += sample.duration;
      samples.push(sample);
    },
    // The decoder is then closed, so the next call throws.
    error: () => wake(),
  });
  decoder.ondequeue = () => wake();
  try {
    decoder.configure(config);
    const call: EncodedPacket[] = [];
    for (let packet = first; ; ) {
      const next = await sink.getNextPacket(packet);
      const isLast = !next || next.timestamp - packet.timestamp > MAX_PACKET_SECONDS;
      if (call.push(packet) === perCall || isLast) {
        const timestamp = 1e6 * (call[0].timestamp - first.timestamp);
        const data = joinBytes(call.splice(0).map((each) => each.data));
        decoder.decode(new EncodedAudioChunk({ type: 'key', timestamp, data }));
        if (isLast) await decoder.flush();
        while (decoder.decodeQueueSize > MAX_QUEUED_CALLS) await new Promise<void>((resolve) => (wake = resolve));
        while (samples.length > 0) yield samples.shift() as AudioSample;
      }
      if (isLast) return next;
      packet = next;
    }
  } finally {
    for (const sample of samples) sample.close();
    if (decoder.state !== 'closed') decoder.close();
  }
}
