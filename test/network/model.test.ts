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

const decode = (bytes) => decodeModel({ name: 'mine.bin', bytes }, 'overlap');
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

test.each([1, 2])('a version %d file still opens whole', (version) => {
  expectToBeModel(decode(readFileSync(new URL(`version-${version}.bin`, import.meta.url))));
});

test.each([
  ['not an Overtalk weights file', new Uint8Array(0)],
  ['not an Overtalk weights file', Buffer.from('RIFF, and so a recording')],
  ['format version 3', BYTES.with(4, 3)],
  ['its checksum is wrong', BYTES.with(-9, BYTES.at(-9) ^ 1)],
  ['these weights do not find overlap', readFileSync(new URL('../../weights/speakers.bin', import.meta.url))],
  ['layer 1 needs a peak', withHeader(({ layers }) => Object.assign(layers[0], { peak: 1e30 }))],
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

test('a file with any one bit flipped is refused', () => {
  const isRefused = (place, bit) =>
    expect(() => decode(BYTES.with(place, BYTES[place] ^ (1 << bit)))).toThrow(InputError);
  fc.assert(
    fc.property(fc.nat(BYTES.length - 1), fc.nat(7), (place, bit) => void isRefused(place, bit)),
    { seed: 1, numRuns: 500 },
  );
});

test('weights that have diverged are not stored', () => {
  const layers = MODEL.layers.with(1, { ...MODEL.layers[1], weights: MODEL.layers[1].weights.with(0, Number.NaN) });
  expect(() => encodeModel({ ...MODEL, layers })).toThrow('layer 2 has a weight or bias that is not finite');
});

test.each(['default', 'fast'])('the %s model is bundled, and looks under 1 s ahead', async (model) => {
  const { threshold, presets, lookAhead } = (await neural({ model }))();
  expect(presets.recall).toBeLessThanOrEqual(threshold);
  expect(presets.precision).toBeGreaterThanOrEqual(threshold);
  expect(lookAhead).toBeLessThan(1);
});

test('an unknown model name lists the known ones', async () => {
  await expect(neural({ model: 'large' })).rejects.toThrow(UsageError);
  await expect(neural({ model: 'large' })).rejects.toThrow('choose from default, fast');
});
