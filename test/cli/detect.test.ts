import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { encodePcm, encodeWav } from '../../src/audio/wav-writer.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { detectOverlap } from '../../src/index.ts';
import { callOf, conversation, RATE, twoVoices } from '../support/calls.ts';
import { CLI, describeWithProgram, overtalk, parseJsonLines, scratchFolder, writeFiles } from '../support/command.ts';
import { SAMPLE_RTTM } from '../support/data.ts';

const cwd = scratchFolder();
const detect = (args, options = {}) => overtalk(['detect', ...args.split(' ')], { cwd, ...options });
const start = (args) => spawn(process.execPath, [CLI, 'detect', ...args.split(' ')], { cwd });
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const wav = (samples) => encodeWav({ sampleRate: RATE, samples });

const write = (name, data) => writeFiles(cwd, { [name]: data });

const clip = wav(conversation.subarray(8 * RATE, 12 * RATE));
write('talk.wav', wav(conversation));
write('corpus/b.WAV', clip);
write('corpus/a/x.wav', clip);
write('corpus/c/x.wav', wav(new Float32Array(RATE)));
write('corpus/notes.txt', 'passed over');
write('corpus/._b.wav', 'hidden');
symlinkSync('..', join(cwd, 'corpus/a/loop'));
const CORPUS = ['corpus/a/x.wav', 'corpus/b.WAV', 'corpus/c/x.wav'];

describe('one recording', () => {
  test('JSON is what the library gives, from a file or a pipe', async () => {
    const expected = await detectOverlap(join(cwd, 'talk.wav'), { scores: true });
    expect(parseJsonLines(detect('talk.wav --format json --scores').stdout)).toEqual([
      { ...expected, file: 'talk.wav' },
    ]);
    expect(parseJsonLines(detect('- --scores', { input: wav(conversation) }).stdout)).toEqual([
      { ...expected, file: '-' },
    ]);
  });

  test('a diarization names the speakers', () => {
    const { stdout } = detect(`talk.wav --diarization ${SAMPLE_RTTM}`);
    expect(stdout).toMatch(/^talk.wav: \d+\.\d% of the speech is overlapped/);
    expect(stdout).toContain('Cal came in on Ben');
  });

  test('talk-over is added up over calls whose sides are named', () => {
    for (const name of ['a', 'b']) write(`calls/${name}.wav`, wav(callOf(twoVoices())));
    const totals = detect('calls --channel-names agent,caller').stdout.split('In all')[1];
    expect(totals).toMatch(/agent came in on caller 2 times/);
    expect(totals).toMatch(/caller came in on agent 2 times/);
  });

  test('one file per person', () => {
    const [ada, ben] = callOf(twoVoices());
    write('episode/Ada.wav', wav(ada));
    write('episode/Ben.wav', wav(ben));
    const [{ talkOver }] = parseJsonLines(detect('--tracks episode -f json').stdout);
    expect(talkOver.map(({ speaker, over }) => `${speaker} on ${over}`).sort()).toEqual(['Ada on Ben', 'Ben on Ada']);
    expect(detect('--tracks episode/Ada.wav episode/Ben.wav -f rttm -o markers/').status).toBe(0);
    expect(read('markers/Ada+Ben.rttm')).toMatch(/^SPEAKER /);
  });

  test('a live stream prints a segment while the pipe is still open', async () => {
    const child = start('- --live -f json --raw s16le --rate 16000');
    child.stdin.write(encodePcm([conversation.subarray(0, 14 * RATE)], 's16le'));
    const [[note], [line]] = await Promise.all([once(child.stderr, 'data'), once(child.stdout, 'data')]);
    expect(String(note)).toMatch(/printed within \d\.\d+ s/);
    expect(parseJsonLines(String(line))[0].end).toBeLessThan(12);
    child.stdin.end();
    expect(await once(child, 'close')).toEqual([0, null]);
  });

  test('--start and --end keep the times of the recording, and a file that is cut short is named in any format', () => {
    const [whole, part] = ['', ' --start 10 --end 15'].map((more) =>
      JSON.parse(detect(`talk.wav -f json${more}`).stdout),
    );
    expect(part.segments).toMatchObject([{ start: 10, end: whole.segments[0].end }]);
    write('short.wav', clip.subarray(0, clip.length / 2));
    expect(detect('short.wav -f rttm')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^overtalk: short.wav: .*\n$/),
    });
  });

  test('a long one gives the same on two cores as on one', () => {
    const silence = new Float32Array(470 * 4000);
    const talk = conversation.filter((_, index) => index % 4 === 0);
    write('long.wav', encodeWav({ sampleRate: 4000, samples: concatenate([silence, talk, silence]) }));
    const [one, two] = [1, 2].map((jobs) => detect(`long.wav --scores --speakers auto --jobs ${jobs}`).stdout);
    expect(parseJsonLines(one)[0].speechSeconds).toBeGreaterThan(10);
    expect(two === one).toBe(true);
  });
});

describe('a corpus', () => {
  test('is searched in a stable order, and a bad file costs the others nothing', () => {
    write('empty.wav', '');
    const { stdout, stderr, status } = detect('missing.wav corpus empty.wav corpus/b.WAV -f json');
    const lines = parseJsonLines(stdout);
    expect(lines.map(({ file }) => file)).toEqual(['missing.wav', ...CORPUS, 'empty.wav']);
    expect(lines.map((line) => 'error' in line)).toEqual([true, false, false, false, true]);
    expect(stderr).toMatch(/^overtalk: missing.wav: no such file.*\novertalk: empty.wav: .*empty.*\n$/);
    expect(status).toBe(1);
  });

  test('gets a verdict a file', () => {
    write('alone.wav', wav(conversation.subarray(0, 3 * RATE)));
    write('lists/files.txt', `\ufeff# recordings\r\n"corpus/b.WAV"\r\n\r\n../alone.wav \r\n`);
    const { stdout, status } = detect('--list lists/files.txt --max-overlap 5%');
    expect(stdout).toMatch(/^fail {2}corpus\/b.WAV: .*\npass {2}alone.wav: .*\nIn all: .*1 pass and 1 fail\n$/);
    expect(status).toBe(0);
  });

  test('is mirrored in an output folder', () => {
    expect(detect('corpus -f textgrid -o grids').status).toBe(0);
    expect(readdirSync(join(cwd, 'grids'), { recursive: true }).sort()).toEqual([
      'a',
      'a/x.TextGrid',
      'b.TextGrid',
      'c',
      'c/x.TextGrid',
    ]);
  });

  describeWithProgram('parallel', 'in shards', () => {
    test('is covered once, counting from 0 or from 1', () => {
      for (const numbers of [
        ['0', '1'],
        ['1', '2'],
      ]) {
        const command = [process.execPath, CLI, 'detect', 'corpus', '-f', 'json', '--shard', '{}/2'];
        const { stdout } = spawnSync('parallel', ['--quote', ...command, ':::', ...numbers], { cwd, encoding: 'utf8' });
        expect(
          parseJsonLines(stdout)
            .map(({ file }) => file)
            .sort(),
        ).toEqual(CORPUS);
      }
    });
  });
});

describe('for another program', () => {
  test('--list - answers each line before the next is sent, repeats and failures included', async () => {
    const child = start('--list - -f json');
    const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    for (const [file, field] of [
      ['corpus/b.WAV', 'segments'],
      ['missing.wav', 'error'],
      ['corpus/b.WAV', 'segments'],
    ]) {
      child.stdin.write(`${file}\r\n`);
      expect(JSON.parse((await answers.next()).value)).toMatchObject({ file, [field]: expect.anything() });
    }
    child.stdin.end();
    expect(await once(child, 'close')).toEqual([1, null]);
  });

  describeWithProgram('python3', 'in Python', () => {
    test("the manual's recipe gives the segments", () => {
      const [, recipe] = /```python\n([^`]+)/.exec(
        readFileSync(join(import.meta.dirname, '../../docs/detecting.md'), 'utf8'),
      );
      write('python/debate.wav', clip);
      symlinkSync(CLI, join(cwd, 'python/overtalk'));
      const env = { ...process.env, PATH: join(cwd, 'python') + delimiter + process.env.PATH };
      const { stdout } = spawnSync('python3', ['-c', recipe], { cwd: join(cwd, 'python'), env, encoding: 'utf8' });
      const [{ start, end }] = JSON.parse(detect('python/debate.wav -f json').stdout).segments;
      expect(stdout).toBe(`${start} ${end}\n`);
    });
  });
});

describe('resuming', () => {
  /** Starts a run over many clips, and stops it once some are in the journal. */
  async function interrupt(out, signal) {
    for (let index = 0; index < 150; index++) write(`many/${index}.wav`, clip);
    const child = start(`many -o ${out} --jobs 2`);
    const journal = `${out}.journal`;
    const done = () => (existsSync(join(cwd, journal)) ? read(journal).split('\n').length - 2 : 0);
    await expect.poll(done, { interval: 10, timeout: 60_000 }).toBeGreaterThan(1);
    child.kill(signal);
    const [, endedBy] = await once(child, 'close');
    return { endedBy, done: done() };
  }

  test('a killed run carries on where it was, and leaves only its output', async () => {
    const { done } = await interrupt('killed/all.jsonl', 'SIGKILL');
    writeFileSync(join(cwd, 'killed/all.jsonl.journal'), 'cut\t{"short', { flag: 'a' });
    expect(detect('many -o killed/all.jsonl --jobs 2').stderr).toContain(`${done} of 150 recordings are done`);
    const results = parseJsonLines(read('killed/all.jsonl'));
    expect(results.map(({ file }) => file)).toEqual(
      readdirSync(join(cwd, 'many'))
        .sort()
        .map((name) => `many/${name}`),
    );
    expect(new Set(results.map(({ segments }) => JSON.stringify(segments))).size).toBe(1);
    expect(readdirSync(join(cwd, 'killed'))).toEqual(['all.jsonl']);
  });

  test('Ctrl-C leaves no half-written output', async () => {
    expect((await interrupt('stopped/all.jsonl', 'SIGINT')).endedBy).toBe('SIGINT');
    expect(readdirSync(join(cwd, 'stopped'))).toEqual(['all.jsonl.journal']);
  });

  test('a changed file or option is done again', () => {
    for (const name of ['a', 'b']) write(`changing/${name}.wav`, clip);
    const run = (more = '') => detect(`changing -o changing.jsonl --resume${more}`).stderr;
    expect(run()).toBe('');
    write('changing/a.wav', wav(new Float32Array(100)));
    expect(run()).toContain('1 of 2');
    expect(parseJsonLines(read('changing.jsonl')).map(({ duration }) => duration)).toEqual([0.006, 4]);
    expect(run(' --threshold 0.9')).toBe('');
  });

  test('so is a changed voice sample, which is an input and not a recording', () => {
    const sample = (seconds) => write('voiced/people/Ann.wav', wav(conversation.subarray(0, seconds * RATE)));
    write('voiced/a.wav', clip);
    const run = () => detect('voiced --voices voiced/people -o voiced.jsonl --resume').stderr;
    sample(4);
    expect([run(), run()]).toEqual(['', expect.stringContaining('1 of 1')]);
    sample(3);
    expect(run()).toBe('');
    const cut = overtalk('cut talk.wav --voices voiced/people -o voiced/people/Ann.wav --force'.split(' '), { cwd });
    expect(cut.stderr).toContain('would replace an input');
  });
});

describeWithProgram('mkfifo', 'a named pipe that nobody writes to', () => {
  write('piped/a.wav', clip);
  spawnSync('mkfifo', [join(cwd, 'piped/b.wav')]);

  test('is passed over in a folder', () => {
    expect(parseJsonLines(detect('piped -f json', { timeout: 20_000, killSignal: 'SIGKILL' }).stdout)).toHaveLength(1);
  });

  test('does not keep Ctrl-C from working', async () => {
    const child = start('piped/a.wav piped/b.wav --jobs 1');
    await once(child.stdout, 'data');
    setTimeout(() => child.kill('SIGINT'), 200);
    expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
  });
});

describe('endings', () => {
  test('labels beside a recording are not replaced by results', () => {
    for (const name of ['a', 'b']) write(`labelled/${name}.wav`, clip);
    write('labelled/a.rttm', 'a week of work');
    for (let run = 0; run < 2; run++) {
      const { status, stderr } = detect('labelled -f rttm -o labelled');
      expect([status, stderr.match(/\w+\.rttm/g)]).toEqual([1, ['a.rttm']]);
    }
    expect(read('labelled/a.rttm')).toBe('a week of work');
    expect(read('labelled/b.rttm')).toMatch(/^SPEAKER b /);
  });

  test.skipIf(process.platform === 'win32')('nor is the file on standard input', () => {
    write('piped.dat', clip);
    expect(detect('- -o piped.dat', { stdio: [openSync(join(cwd, 'piped.dat'))] }).status).toBe(2);
  });

  test.runIf(process.platform === 'linux')('a name that is not UTF-8 is given as the cause', () => {
    write('latin/a.wav', clip);
    writeFileSync(Buffer.concat([Buffer.from(join(cwd, 'latin/')), Buffer.from('café.wav', 'latin1')]), clip);
    expect(detect('latin').stderr).toMatch(/caf.\.wav: the name is not UTF-8/);
  });

  test.each([
    ['talk.wav --threshold 50', /from 0 to 1/],
    ['talk.wav --shard 3/2', /at most n/],
    ['- --raw s16le', /needs --rate/],
    ['talk.wav --scores -f rttm', /needs --format json/],
    ['corpus -f elan', /give --out a folder/],
    ['corpus/b.WAV -o talk.wav', /names a recording/],
    ['talk.wav -o talk.xlsx', /does not write .xlsx/],
    ['talk.wav -o talk.srt', /does not write .srt/],
    ['talk.wav --speakers auto --live -f csv', /for live audio, give voices/],
    ['--list list.txt -o list.txt', /would replace an input/],
  ])('%s is wrong usage', (args, message) => {
    write('list.txt', 'talk.wav');
    const { status, stdout, stderr } = detect(args);
    expect([status, stdout, stderr.split('\n').length]).toEqual([2, '', 2]);
    expect(stderr).toMatch(message);
  });

  test('a failed run keeps earlier results', () => {
    write('earlier.json', 'precious');
    write('nan.wav', encodeWav({ sampleRate: RATE, samples: Float32Array.of(0, Number.NaN) }, 'f32le'));
    expect(detect('nan.wav -o earlier.json')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/nan.wav: .*NaN/),
    });
    expect(read('earlier.json')).toBe('precious');
  });

  test('a disk that fills gets one line, and no file is left', () => {
    const script = 'ulimit -f 1; exec "$@"';
    const args = ['-c', script, 'sh', process.execPath, CLI, 'detect', 'talk.wav', '--scores', '-o', 'full/a.json'];
    const { status, stderr } = spawnSync('sh', args, { cwd, encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, 'overtalk: full/a.json: file too large\n']);
    expect(readdirSync(join(cwd, 'full'))).toEqual([]);
  });

  test('a closed pipe ends quietly', async () => {
    const child = start('corpus');
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
    expect([status, stderr]).toEqual([0, []]);
  });
});
