// What `filter` spends on rows: ever more of them, shuffled over the same ten recordings of a minute.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../src/random.ts';
import { testAudio } from './support/audio.ts';
import { measure, overtalk } from './support/measure.ts';
import { isWanted } from './support/settings.ts';
import { printTable } from './support/table.ts';

const ROW_COUNTS = [1000, 100_000, 1_000_000];
const TEXT = 'a sentence of about the length that three seconds hold';

const folder = mkdtempSync(join(tmpdir(), 'overtalk-'));
const files = Array.from({ length: 10 }, (_, index) => join(folder, `${index}.wav`));
for (const file of files) symlinkSync(await testAudio({ seconds: 60 }), file);

type Row = { id: string; recording: number; start: number };

function writeTable(name: string, lines: readonly string[]): string {
  writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  return join(folder, name);
}

/** Each writes a manifest, and gives its path. */
const KINDS: Record<string, (rows: readonly Row[]) => string> = {
  NeMo: (rows) =>
    writeTable(
      'nemo.jsonl',
      rows.map(({ recording, start }) =>
        JSON.stringify({ audio_filepath: files[recording], offset: start, duration: 3, text: TEXT }),
      ),
    ),
  Kaldi(rows) {
    mkdirSync(join(folder, 'data'), { recursive: true });
    writeTable(
      'data/segments',
      rows.map(({ id, recording, start }) => `${id} r${recording} ${start} ${start + 3}`),
    );
    writeTable(
      'data/text',
      rows.map(({ id }) => `${id} ${TEXT}`),
    );
    writeTable(
      'data/utt2spk',
      rows.map(({ id, recording }) => `${id} s${recording}`),
    );
    return writeTable(
      'data/wav.scp',
      files.map((file, index) => `r${index} ${file}`),
    );
  },
};

const table: string[][] = [];
for (const [kind, write] of Object.entries(KINDS)) {
  for (const count of ROW_COUNTS) {
    const name = `${kind}, ${count.toLocaleString('en')} rows`;
    if (!isWanted(name)) continue;
    const random = new Random(1);
    const rows = Array.from({ length: count }, (_, index) => ({
      id: `u${index}`,
      recording: random.below(files.length),
      start: random.below(57),
    }));
    const usage = measure(overtalk('filter', write(rows), '--max-overlap', '2%', '--out', join(folder, kind)));
    table.push([name, usage.cpuSeconds.toFixed(1), usage.peakMegabytes.toFixed(0)]);
  }
}
rmSync(folder, { recursive: true });
printTable('Filtering, whole process', ['Manifest', 'CPU s', 'Peak MB'], table);
