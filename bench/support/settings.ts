import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    data: text,
    corpus: text,
    peer: text,
    published: text,
    sounds: text,
    model: text,
    cache: text,
    runs: text,
    minutes: text,
    only: text,
  },
});

/** npm runs scripts in the package's folder, but paths mean the folder where the user typed them. */
const absolute = (path?: string) => path && resolve(process.env.INIT_CWD ?? '', path);
const pathSetting = (name: keyof typeof values) =>
  absolute(values[name] ?? process.env[`OVERTALK_${name.toUpperCase()}`]);

/** The options of every benchmark. A path can also come from the environment: `--data` from OVERTALK_DATA. */
export const settings = {
  /** The benchmarks to run. */
  names: positionals,
  /** Real recordings: `meetings/`, `meetings-tight/` and `voices/`. */
  data: pathSetting('data'),
  /** What train/src/gather wrote: `training/` and `held-out/`. */
  corpus: pathSetting('corpus'),
  /** pyannote segmentation-3.0, as an ONNX file. */
  peer: pathSetting('peer'),
  /** The folder of pyannote 3.1's published RTTM files. */
  published: pathSetting('published'),
  /** Recordings, and folders of them, with little or no overlap. */
  sounds: pathSetting('sounds'),
  /** A bundled model's name, or a weights file. */
  model: values.model?.match(/^[\w-]+$/) ? values.model : absolute(values.model),
  /** Where generated audio is kept between runs. */
  cache: pathSetting('cache') ?? resolve(import.meta.dirname, '../cache'),
  /** How many times a process is timed. */
  runs: Number(values.runs ?? 3),
  /** The length of the long recording. */
  minutes: Number(values.minutes ?? 30),
  /** Picks the rows to measure, by name. */
  only: new RegExp(values.only ?? '', 'i'),
};

/** A path that the benchmark cannot do without. If it was not given, the benchmark says so and ends. */
export function required(name: 'data' | 'corpus' | 'peer' | 'sounds'): string {
  const path = settings[name];
  if (path) return path;
  console.log(`Skipped: this benchmark needs --${name}.\n`);
  process.exit();
}

/** Whether `--only` picks the row of this name. */
export const isWanted = (name: string): boolean => settings.only.test(name);

export const wantedEntries = <Row>(rows: Record<string, Row>): [string, Row][] =>
  Object.entries(rows).filter(([name]) => isWanted(name));

/** Passes `--model` on to the command, if it was given. */
export const modelFlags: string[] = settings.model ? ['--model', settings.model] : [];
