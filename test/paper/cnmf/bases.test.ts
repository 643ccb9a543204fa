import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { detectOverlap } from '../../../src/detect/analyze.ts';
import { concatenate } from '../../../src/dsp/arrays.ts';
import { decodeBases } from '../../../src/paper/cnmf/bases-file.ts';
import { enrollSpeakers } from '../../../src/paper/enrolment/enroll.ts';
import { Random } from '../../../src/random.ts';
import { asAudio, silence, talk, together } from '../../support/voices.ts';

const take = (name, seed) => asAudio(talk(name, 3, seed));
const bases = await enrollSpeakers({ cal: [take('cal', 1)], ann: [take('ann', 1)], bob: [take('bob', 1)] });
const open = (bytes) => decodeBases({ name: 'voices.bases', bytes });
const edited = (from, to) => gzipSync(Buffer.from(gunzipSync(bases).toString('latin1').replace(from, to), 'latin1'));

test('each segment names its two speakers, the one who had the floor first', async () => {
  const interrupted = (first, second) => together(talk(first, 7, 2), concatenate([silence(4), talk(second, 3, 2)]));
  const samples = concatenate([interrupted('cal', 'ann'), silence(3), interrupted('bob', 'cal')]);
  const { segments } = await detectOverlap(asAudio(samples), { method: 'cnmf-ratio', bases });
  const speakersAt = (time) => segments.find(({ start, end }) => start < time && time < end)?.speakers;
  expect([1.5, 5.5, 11.5, 15.5].map(speakersAt)).toEqual([undefined, ['cal', 'ann'], undefined, ['bob', 'cal']]);
});

test('a version 1 file opens whole, detects and can be extended', async () => {
  const stored = readFileSync(new URL('fixtures/version-1.bases', import.meta.url));
  const { settings, voices, calibrations } = await open(stored);
  expect(settings).toEqual({ count: 2, span: 2, sparsity: 0.01, iterations: 100 });
  expect(voices.map(({ name, files, snippets }) => [name, files.length, snippets.kept.length])).toEqual([
    ['ann', 1, 5],
    ['bob', 1, 5],
  ]);
  expect(Math.hypot(...voices[1].state.bases.values)).toBeCloseTo(Math.SQRT2, 4);
  expect(calibrations['cnmf-ratio'].spread).toBeGreaterThan(0);

  const shareOf = async (samples) =>
    (await detectOverlap(asAudio(samples), { method: 'cnmf-ratio', bases: stored })).overlapShare;
  expect(await shareOf(talk('ann', 2, 5))).toBe(0);
  expect(await shareOf(together(talk('ann', 2, 5), talk('bob', 2, 5)))).toBe(1);
  const extended = await open(await enrollSpeakers({ cal: [take('cal', 1)] }, { bases: stored }));
  expect(extended.voices.slice(0, 2)).toEqual(voices);
});

test('a flipped bit or a missing end never passes unnoticed', async () => {
  const random = new Random(1);
  for (let trial = 0; trial < 20; trial++) {
    // The ten bytes of gzip's header hold a date and flags that do not matter.
    const at = 10 + random.below(bases.length - 10);
    const flipped = bases.with(at, bases[at] ^ (1 << random.below(8)));
    for (const bytes of [flipped, bases.subarray(0, at)])
      await expect(open(bytes)).rejects.toThrow('voices.bases: the bases are damaged');
  }
});

test.each([
  ['an empty file', new Uint8Array(0), 'not a bases file'],
  ['another gzip file', gzipSync('hello\n'), 'not a bases file'],
  ['a later version', edited('"version":1', '"version":2'), 'version 2, and this release reads 1'],
  ['another spectrum', edited('"bins":129', '"bins":257'), '257 frequency bins, and the detector has 129'],
  ['a header that is not JSON', edited('"settings":', '"settings"'), 'damaged'],
  ['a header without its settings', edited('"settings"', '"other"'), 'damaged'],
  ['more bases than the file holds', edited('"count":10', '"count":1000000'), 'damaged'],
  ['fewer bases than the file holds', edited('"count":10', '"count":9'), 'damaged'],
])('%s is refused', async (_, bytes, reason) => {
  await expect(open(bytes)).rejects.toThrow(reason);
});

test('each method says how many speakers it needs', async () => {
  const one = await enrollSpeakers({ ann: [take('ann', 1)] }, { iterations: 2 });
  const two = await enrollSpeakers({ bob: [take('bob', 1)] }, { bases: one });
  const detect = (method, bases) => detectOverlap(take('ann', 2), { method, bases });
  await expect(detect('cnmf-ratio')).rejects.toThrow("cnmf-ratio needs the speakers' bases");
  await expect(detect('cnmf-ratio', one)).rejects.toThrow('at least 2 enrolled speakers, and these bases have 1');
  await expect(detect('cnmf-variance', two)).rejects.toThrow('at least 3 enrolled speakers, and these bases have 2');
});
