// The Pyknogram straight from its equations, in double precision.

const bandwidthOf = (centre) => 1.019 * 24.7 * ((4.37 * centre) / 1000 + 1);

/** The sampled gammatone, with (n + 1)(n + 2)(n + 3) for t³, scaled to a gain of 1 at its centre. */
export function gammatoneResponse(centre, rate, length) {
  const angle = (2 * Math.PI * centre) / rate;
  const decay = (2 * Math.PI * bandwidthOf(centre)) / rate;
  const response = Array.from(
    { length },
    (_, n) => (n + 1) * (n + 2) * (n + 3) * Math.exp(-decay * n) * Math.cos(angle * n),
  );
  const part = (wave) => response.reduce((sum, value, n) => sum + value * wave(angle * n), 0);
  const gain = Math.hypot(part(Math.cos), part(Math.sin));
  return response.map((value) => value / gain);
}

function convolve(samples, response, length) {
  return Float64Array.from({ length }, (_, n) => {
    let sum = 0;
    for (let k = Math.max(0, n - samples.length + 1); k <= n && k < response.length; k++)
      sum += response[k] * samples[n - k];
    return sum;
  });
}

/** One channel's cells for 8 kHz audio. */
export function textbookChannel(samples, centre) {
  const frames = Math.ceil(samples.length / 80);
  const band = convolve(samples, gammatoneResponse(centre, 8000, 1200), 80 * (frames + 1));
  const x = (n) => band[n] ?? 0;
  const y = (n) => x(n) - x(n - 1);
  const teager = (s, n) => s(n) ** 2 - s(n - 1) * s(n + 1);
  return Array.from({ length: frames }, (_, frame) => {
    let [power, weighted, amplitude, count] = [0, 0, 0, 0];
    for (let n = 80 * frame - 41; n < 80 * frame + 159; n++) {
      const cosine = 1 - teager(y, n) / (2 * teager(x, n));
      if (!(teager(x, n) > 0 && Math.abs(cosine) < 1)) continue;
      const squared = teager(x, n) / Math.sin(Math.acos(cosine)) ** 2;
      power += squared;
      weighted += Math.acos(cosine) * squared;
      amplitude += Math.sqrt(squared);
      count++;
    }
    const frequency = (weighted / power) * (8000 / (2 * Math.PI));
    return Math.abs(frequency - centre) < bandwidthOf(centre) / 5 ? amplitude / count : 0;
  });
}
