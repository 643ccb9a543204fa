import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError, UsageError } from '../../src/errors.ts';
import { neural } from '../../src/network/method.ts';
import { decodeModel, encodeModel } from '../../src/network/model.ts';
import { largestGap } from '../support/signals.ts';
import { babble } from './fixtures.ts';
import { randomModel } from './textbook-network.ts';

const CLIP = babble(8000);
const MODEL = randomModel(
  4,
  [
    { outChannels: 8, height: 2, stride: 48, taps: 3, ahead: 1 },
    { height: 2 },
    { taps: 3, dilation: 2, residual: true },
    { outChannels: 6 },
  ],
  CLIP,
);
const BYTES = encodeModel(MODEL);

const decode = (bytes) => decodeModel({ name: 'mine.bin', bytes });
const withoutWeights = (model) => ({ ...model, layers: model.layers.map(({ weights, ...rest }) => rest) });

/** The file with another header. */
function withHeader(change) {
  const length = Buffer.from(BYTES).readUInt32LE(8);
  const header = JSON.parse(Buffer.from(BYTES.subarray(12, 12 + length)).toString());
  change(header);
  const text = Buffer.from(JSON.stringify(header));
  const bytes = Buffer.concat([
    BYTES.subarray(0, 12),
    text,
    Buffer.alloc(-text.length & 3),
    BYTES.subarray((15 + length) & ~3),
  ]);
  bytes.writeUInt32LE(text.length, 8);
  return bytes;
}

function expectToBeModel(decoded) {
  expect(withoutWeights(decoded)).toEqual(withoutWeights(MODEL));
  for (const [index, { weights }] of MODEL.layers.entries()) {
    expect(largestGap(decoded.layers[index].weights, weights)).toBeLessThan(3e-5);
  }
}

test('a model comes back from its file, wherever the bytes lie in their buffer', () => {
  expectToBeModel(decode(BYTES));
  expectToBeModel(decode(Buffer.concat([Buffer.alloc(1), BYTES]).subarray(1)));
});

test('a version 1 file still opens whole', () => {
  expectToBeModel(decode(readFileSync(new URL('version-1.bin', import.meta.url))));
});

test.each([
  ['not an Overtalk weights file', new Uint8Array(0)],
  ['not an Overtalk weights file', Buffer.from('RIFF, and so a recording')],
  ['format version 2', BYTES.with(4, 2)],
  ['cut short', BYTES.subarray(0, 40)],
  ['cut short', BYTES.subarray(0, -4)],
  ['goes on after its last layer', Buffer.concat([BYTES, Buffer.alloc(4)])],
  ['its header is not JSON', BYTES.with(12, 0)],
  ['smoothing must be an odd count', withHeader((header) => Object.assign(header, { smoothing: 4 }))],
  ['calibration needs', withHeader((header) => Object.assign(header, { calibration: null }))],
  ['layer 2 needs inChannels', withHeader((header) => header.layers.splice(1, 1, null))],
  [
    'layer 2 takes 16 channels but is given 8',
    withHeader(({ layers }) => Object.assign(layers[1], { inChannels: 16 })),
  ],
  ['layer 2 cannot be residual', withHeader(({ layers }) => Object.assign(layers[1], { residual: true }))],
  ['layer 1 is too large', withHeader(({ layers }) => Object.assign(layers[0], { dilation: 256 }))],
  ['the last layer must give one band of 6', withHeader(({ layers }) => layers.splice(2))],
])('a bad file is refused in one line: %s', (reason, bytes) => {
  expect(() => decode(bytes)).toThrow(new RegExp(`^mine\\.bin: .*${reason}.*$`));
});

test('a damaged file is either refused or gives scores from 0 to 1', async () => {
  const value = fc.oneof(fc.nat(255), fc.integer({ min: 0x30, max: 0x39 }));
  await fc.assert(
    fc.asyncProperty(fc.nat(BYTES.length - 1), value, async (place, byte) => {
      const create = await neural({ model: { name: 'mine.bin', bytes: BYTES.with(place, byte) } }).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
      });
      if (!create) return;
      const detector = create();
      const scores = [...detector.push(CLIP).overlap, ...detector.flush().overlap];
      expect(scores.filter((score) => score >= 0 && score <= 1)).toHaveLength(25);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('weights that have diverged are not stored', () => {
  const layers = MODEL.layers.with(1, { ...MODEL.layers[1], weights: MODEL.layers[1].weights.with(0, Number.NaN) });
  expect(() => encodeModel({ ...MODEL, layers })).toThrow('layer 2 has a weight or bias that is not finite');
});

test.each(['default', 'fast'])('the %s model is bundled, and looks at most 3 s ahead', async (model) => {
  const { threshold, presets, lookAhead } = (await neural({ model }))();
  expect(presets.recall).toBeLessThanOrEqual(threshold);
  expect(presets.precision).toBeGreaterThanOrEqual(threshold);
  expect(lookAhead).toBeLessThanOrEqual(3);
});

test('an unknown model name lists the known ones', async () => {
  await expect(neural({ model: 'large' })).rejects.toThrow(UsageError);
  await expect(neural({ model: 'large' })).rejects.toThrow('choose from default, fast');
});
