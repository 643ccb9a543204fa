import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PeakMeter } from '../../web/src/worker/peaks.ts';

test('any chunking gives the peak of every 5 ms, with the third channel on the side of the first', () => {
  const levels = (...steps) => Float32Array.from({ length: 100 }, (_, index) => steps[Math.floor(index / 40)]);
  const channels = [levels(0.5, 0, -0.25), levels(0, -1, 0), levels(0.25, 0.125, 0)];
  const property = fc.property(fc.integer({ min: 1, max: 100 }), (size) => {
    const meter = new PeakMeter(8000, 3);
    for (let at = 0; at < 100; at += size) meter.push(channels.map((samples) => samples.subarray(at, at + size)));
    expect(meter.finish().sides.map((side) => [...side])).toEqual([
      [0.5, 0.125, 0.25],
      [0, 1, 0],
    ]);
  });
  fc.assert(property, { seed: 1 });
});
