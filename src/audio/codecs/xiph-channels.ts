/** By channel count, where Vorbis and Opus keep each of WAV's channels (Vorbis I, section 4.3.9). */
const WAV_ORDERS: Record<number, number[]> = {
  3: [0, 2, 1],
  5: [0, 2, 1, 3, 4],
  6: [0, 2, 1, 5, 3, 4],
  7: [0, 2, 1, 6, 5, 3, 4],
  8: [0, 2, 1, 7, 5, 6, 3, 4],
};

/** Reorders surround channels, so that a channel has one number in every format. */
export function inWavOrder(channels: Float32Array[]): Float32Array[] {
  return WAV_ORDERS[channels.length]?.map((index) => channels[index]) ?? channels;
}
