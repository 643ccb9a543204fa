/** The power of each bin of each frame, by the definition of the DFT. */
export function textbookSpectrogram(samples, { windowLength, hop }) {
  const cosines = Float64Array.from({ length: 512 }, (_, n) => Math.cos((2 * Math.PI * n) / 512));
  return Array.from({ length: Math.ceil(samples.length / hop) }, (_, frame) => {
    const start = frame * hop + Math.floor(hop / 2) - Math.floor(windowLength / 2);
    const windowed = Float64Array.from(
      { length: windowLength },
      (_, n) => (samples[start + n] ?? 0) * Math.sin((Math.PI * n) / windowLength) ** 2,
    );
    return Array.from({ length: 257 }, (_, bin) => {
      let re = 0;
      let im = 0;
      for (let n = 0; n < windowLength; n++) {
        re += windowed[n] * cosines[(bin * n) % 512];
        im += windowed[n] * cosines[(bin * n + 128) % 512];
      }
      return re * re + im * im;
    });
  });
}
