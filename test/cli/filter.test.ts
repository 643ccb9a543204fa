import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { readLines } from '../../src/batch/filter/rows.ts';
import { conversation, RATE } from '../support/calls.ts';
import { overtalk, parseJsonLines, scratchFolder, writeFiles } from '../support/command.ts';

const cwd = scratchFolder();
const filter = (args) => overtalk(['filter', ...args.split(' ')], { cwd });
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const part = (from, to) => conversation.subarray(from * RATE, to * RATE);
const wav = (samples) => encodeWav({ sampleRate: RATE, samples });

// In talk.wav one person speaks until 5.4 s, two until 7.3 s, and then the second alone.
writeFiles(cwd, {
  'talk.wav': wav(part(4, 16)),
  'one.wav': wav(part(0, 3)),
  'two.wav': wav(part(8, 12)),
  'call.wav': wav([part(0, 3), part(13, 16)]),
  'silent.wav': wav(new Float32Array(RATE)),
});

const nemo = (file, offset, duration) => `${JSON.stringify({ audio_filepath: file, offset, duration })}\n`;

describe('a plain table', () => {
  test.each([
    ['voice.tsv', 'client_id\tpath\tsentence\n', 'a\tone.wav\tShe said "no", twice.\n', 'b\ttalk.wav\tYes.\n'],
    ['own.csv', 'File,Audio Length\n', 'one.wav,3\n', 'talk.wav,12\n'],
    ['titled.csv', 'Audio\nfile_name,text\n', 'one.wav,a\n', 'talk.wav,b\n'],
    ['titled-path.csv', 'Audio\npath,text\n', 'one.wav,a\n', 'talk.wav,b\n'],
    ['own.jsonl', '', '{"file": 7, "audio": "one.wav"}\n', '{"file": 8, "audio": "talk.wav"}\n'],
  ])('%s is judged by whole files', (name, header, good, bad) => {
    writeFiles(cwd, { [name]: header + bad + good });
    expect(filter(`${name} --max-overlap 2%`)).toMatchObject({ status: 0, stdout: header + good });
  });

  test('times in unknown units are refused, and not passed over', () => {
    writeFiles(cwd, { 'parts.csv': 'path,start,end\ntalk.wav,0,4\n' });
    const { status, stderr } = filter('parts.csv --max-overlap 2%');
    expect([status, stderr]).toEqual([1, expect.stringContaining('"start" is not read')]);
  });
});

describe('NeMo', () => {
  const good = [
    '{"text":  "caf\\u00e9 é", "audio_filepath":"talk.wav", "duration": 4.0, "wer": NaN}\r\n',
    nemo('one.wav'),
    nemo('talk.wav', 8.5, 3),
  ];
  const rows = [good[0], nemo('talk.wav', 5, 3), good[1], good[1], nemo('silent.wav'), good[2]];
  writeFiles(cwd, { 'nemo.jsonl': rows.join('') });

  test('rows are judged on their own stretch, and stay unchanged, in order and repeated', () => {
    const { status, stdout } = filter('nemo.jsonl --max-overlap 2% -o clean.jsonl --rejected why.csv');
    expect([status, stdout]).toEqual([0, 'nemo.jsonl: kept 4 of 6 rows\n']);
    expect(read('clean.jsonl')).toBe([good[0], good[1], good[1], good[2]].join(''));
    expect(parse(read('why.csv'), { columns: true })).toMatchObject([
      { line: '2', file: 'talk.wav', start: '5', end: '8', reason: expect.stringMatching(/^6\d\.\d% of the speech/) },
      { line: '5', reason: 'no speech' },
    ]);
    expect(existsSync(join(cwd, 'clean.jsonl.journal'))).toBe(false);
  });

  test('shards split the recordings between them', () => {
    const [first, second] = [1, 2].map((index) => filter(`nemo.jsonl --max-overlap 2% --shard ${index}/2`).stdout);
    expect([first, second]).toEqual([good[0] + good[2], good[1] + good[1]]);
  });

  test('--max-speakers counts those in the stretch', () => {
    // A third person speaks at the very start and end.
    writeFiles(cwd, { 'people.jsonl': nemo('talk.wav', 1, 3) + nemo('talk.wav', 3, 7) });
    expect(filter('people.jsonl --max-speakers 1 --speakers 3 --rejected people.why.jsonl').stdout).toBe(
      nemo('talk.wav', 1, 3),
    );
    expect(parseJsonLines(read('people.why.jsonl'))).toMatchObject([{ line: 2, speakers: 2, reason: '2 speakers' }]);
  });

  test('a faulty row gets its line number, and costs the others nothing', () => {
    const faulty = [
      '{"audio_filepath": \n',
      '\n',
      '{"text": "x"}\n',
      nemo('gone.wav'),
      nemo('one.wav', -1),
      nemo('one.wav', 2, 5),
    ];
    writeFiles(cwd, { 'faulty.jsonl': [...faulty, nemo('one.wav')].join('') });
    const { status, stdout, stderr } = filter('faulty.jsonl --max-overlap 0');
    expect([status, stdout]).toEqual([1, nemo('one.wav')]);
    expect(stderr).toMatch(
      /line 1: not one whole.*\n.*line 3: names no.*\n.*line 4: gone.wav: no such.*\n.*line 5: offset.*\n.*line 6: one.wav: ends at 3 s/,
    );
  });

  test('a recording is heard once however far apart its rows lie, and not again for another limit', () => {
    const many = Array.from({ length: 12_000 }, (_, index) => nemo(index % 2 ? 'one.wav' : 'two.wav'));
    writeFiles(cwd, { 'many.jsonl': many.join('') });
    expect(filter('many.jsonl --max-overlap 0 -o half.jsonl --resume').stdout).toContain('6000 of 12000');
    const { stdout, stderr } = filter('many.jsonl --max-overlap 90% -o half.jsonl --resume');
    expect([stdout, stderr]).toEqual([
      expect.stringContaining('12000 of 12000'),
      expect.stringContaining('2 of the first 2'),
    ]);
    expect(read('half.jsonl.journal').trimEnd().split('\n')).toHaveLength(3);
  });

  test('is not a list, and is never replaced', () => {
    expect(overtalk(['detect', '--list', 'nemo.jsonl'], { cwd }).stderr).toMatch(/^overtalk: .*overtalk filter\n$/);
    expect(filter('nemo.jsonl --max-overlap 0 -o nemo.jsonl --force').stderr).toContain('would replace an input');
  });
});

test('Lhotse cuts, gzipped: channels, speed and mixes count', () => {
  const recording = (source, channels, more) => ({ sources: [{ type: 'file', channels, source }], ...more });
  const cut = (id, start, duration, channel, recording) => ({
    id,
    start,
    duration,
    channel,
    recording,
    type: 'MonoCut',
  });
  const [call, talk] = [recording('call.wav', [0, 1]), recording('talk.wav', [0])];
  const faster = recording('talk.wav', [0], { transforms: [{ name: 'Speed', kwargs: { factor: 2 } }] });
  const track = (start, offset) => ({ cut: cut('part', start, 2, 0, talk), type: 'MonoCut', offset });
  const cuts = [
    cut('one side', 0, 3, 1, call),
    { ...cut('both sides', 0, 3, [0, 1], call), type: 'MultiCut' },
    cut('slow', 2.5, 1.5, 0, talk),
    cut('fast', 2.5, 1.5, 0, faster),
    { id: 'in turn', tracks: [track(0, 0), track(9, 2)], type: 'MixedCut' },
    { id: 'at once', tracks: [track(0, 0), track(9, 1)], type: 'MixedCut' },
  ];
  writeFiles(cwd, { 'cuts.jsonl.gz': gzipSync(cuts.map((each) => JSON.stringify(each)).join('\n')) });
  expect(filter('cuts.jsonl.gz --max-overlap 2% -o kept.jsonl.gz').status).toBe(0);
  const kept = parseJsonLines(gunzipSync(readFileSync(join(cwd, 'kept.jsonl.gz'))).toString());
  expect(kept.map(({ id }) => id)).toEqual(['one side', 'slow', 'in turn']);
});

test('Hugging Face CSV: quoted cells stay as they are, and an open quote costs one row', () => {
  const [header, first, last] = [
    '\ufefftext;File_Name\r\n',
    '"two\r\nlines; ""=1""";../one.wav\r\n',
    '"a;b";../one.wav',
  ];
  writeFiles(cwd, { 'set/metadata.csv': `${header}${first}b;../two.wav\r\n"open;../one.wav\r\n${last}` });
  expect(filter('set --max-overlap 2% -o set/clean.csv').stderr).toMatch(
    /^.*line 5: a quotation mark is not closed\n$/,
  );
  expect(read('set/clean.csv')).toBe(header + first + last);
});

test('a Kaldi folder loses the same utterances from every table, and no command is run', () => {
  writeFiles(join(cwd, 'data'), {
    'wav.scp': 'r1 flac -c -d -s talk.wav |\nr2 two.wav\nr3 touch ran; cat one.wav |\n',
    segments: 'a-1 r1 0 4\na-2 r1 5 8\nb-1 r1 8.5 -1\nc-1 r2 0 4\nc-2 r3 0 3\n',
    text: 'a-1 yes  please\na-2 no\nb-1 oh\nc-1 ah\nc-2 eh\n',
    utt2spk: 'a-1 a\na-2 a\nb-1 b\nc-1 c\nc-2 c\n',
    spk2utt: 'a a-1 a-2\nb b-1\nc c-1 c-2\n',
    spk2gender: 'a f\nb m\nc m\n',
    reco2dur: 'r1 12\nr2 4\nr3 3\n',
  });
  expect(filter('data --max-overlap 2% -o subset').stderr).toMatch(/^.*segments: line 5: .*never run.*\n$/);
  const tables = readdirSync(join(cwd, 'subset')).filter((name) => !name.startsWith('.'));
  expect(Object.fromEntries(tables.map((name) => [name, read(`subset/${name}`)]))).toEqual({
    'wav.scp': 'r1 flac -c -d -s talk.wav |\n',
    segments: 'a-1 r1 0 4\nb-1 r1 8.5 -1\n',
    text: 'a-1 yes  please\nb-1 oh\n',
    utt2spk: 'a-1 a\nb-1 b\n',
    spk2utt: 'a a-1\nb b-1\n',
    spk2gender: 'a f\nb m\n',
    reco2dur: 'r1 12\n',
  });
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test('lines keep every byte, wherever the blocks of the file end', async () => {
  const line = fc.tuple(fc.constantFrom(1, 7, 65_534, 65_535, 140_000), fc.constantFrom('\n', '\r\n', '\r'));
  const keepsBytes = async (shapes) => {
    const lines = shapes.map(([length, end]) => '\xe9'.repeat(length) + end);
    writeFiles(cwd, { lines: Buffer.from(lines.join(''), 'latin1') });
    const found = [];
    for await (const { bytes } of readLines(join(cwd, 'lines'))) found.push(bytes);
    return found.length === lines.length && found.every((bytes, index) => bytes === lines[index]);
  };
  await fc.assert(fc.asyncProperty(fc.array(line, { maxLength: 5 }), keepsBytes), { seed: 1, numRuns: 40 });
});
