import { Random } from '../../src/random.ts';

/** Two gliding buzzes that come and go over faint noise, at 16 kHz. */
export function babble(length) {
  const random = new Random(length);
  const buzz = (n, pitch, rate) =>
    Math.max(0, Math.sin(n * rate)) * ((((n + 300 * Math.sin(n / 2000)) * pitch) / 16_000) % 1) - 0.25;
  return Float32Array.from(
    { length },
    (_, n) => 0.3 * buzz(n, 110, 7e-4) + 0.2 * buzz(n, 190, 3e-4) + random.normal(0, 0.003),
  );
}
