export class Downmixer {
  constructor(_sampleRate: number, _channelCount: number) {}

  push(channels: readonly Float32Array[]): Float32Array {
    return channels.reduce((sum, channel) => sum.map((sample, i) => sample + channel[i]));
  }

  flush(): Float32Array {
    return new Float32Array(0);
  }
}
