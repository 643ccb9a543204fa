// A Kaldi data folder: tables whose lines begin with the id of an utterance, a recording or a speaker.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf } from '../find/inputs.ts';
import type { Source } from '../find/recordings.ts';
import {
  type Line,
  type PathFinder,
  type Row,
  RowError,
  readLines,
  readRow,
  secondsOf,
  sourceOfCommand,
  textOf,
} from './rows.ts';

/** What the lines of each table begin with. A file that is about the whole corpus is copied. */
const TABLES = {
  utterance: /^(segments|text([._].+)?|utt2.+|feats\.scp|vad\.scp)$/,
  recording: /^(wav\.scp|reco2.+|stm|ctm|(ref\.)?rttm)$/,
  speaker: /^(spk2.+|cmvn\.scp)$/,
  corpus: /^(frame_shift|glm|feats_type|audio_format)$/,
};
type Subject = keyof typeof TABLES;

const subjectOf = (name: string) => (Object.keys(TABLES) as Subject[]).find((subject) => TABLES[subject].test(name));
/** Ids stay bytes, whatever their encoding. */
const wordsOf = ({ bytes }: Line): string[] => bytes.match(/[^ \t\r\n]+/g) ?? [];

export class KaldiFolder {
  /** The table whose lines are judged. */
  readonly rowTable: string;
  /** The other tables, which follow it. */
  readonly otherTables: readonly string[];
  /** Files that are not tables of Kaldi's. */
  readonly strangers: readonly string[];
  readonly #folder: string;
  readonly #paths: PathFinder;
  readonly #kept = { utterance: new IdSet(), recording: new IdSet(), speaker: new IdSet() };

  constructor(folder: string, paths: PathFinder) {
    this.#folder = folder;
    this.#paths = paths;
    this.rowTable = existsSync(join(folder, 'segments')) ? 'segments' : 'wav.scp';
    const names = readdirSync(folder)
      .filter((name) => !name.startsWith('.') && name !== this.rowTable && statsOf(join(folder, name))?.isFile())
      .sort();
    this.otherTables = names.filter(subjectOf);
    this.strangers = names.filter((name) => !subjectOf(name));
  }

  async *rows(): AsyncGenerator<Row> {
    const recordings = new Map<string, string>();
    for await (const line of this.#lines('wav.scp')) {
      const [, id, audio] = /^(\S+)\s*(.*)$/s.exec(textOf(line)) ?? [];
      if (this.rowTable === 'segments') recordings.set(id, audio);
      else
        yield {
          id,
          ...readRow(line, () => ({ mixes: [[{ source: this.#sourceOf(audio), start: 0, end: Infinity }]] })),
        };
    }
    if (this.rowTable !== 'segments') return;
    for await (const line of this.#lines('segments')) {
      const [id, recording, from, to, channel, ...rest] = textOf(line).split(/\s+/);
      const row = readRow(line, () => {
        if (!to || rest.length > 0 || !/^\d*$/.test(channel ?? ''))
          throw new RowError('expected an utterance, a recording, a start and an end');
        const audio = recordings.get(recording);
        if (audio === undefined) throw new RowError(`wav.scp has no recording "${recording}"`);
        const source = { ...this.#sourceOf(audio), ...(channel && { channel: Number(channel) }) };
        const [start, end] = [secondsOf('the start', from), Number(to) === -1 ? Infinity : secondsOf('the end', to)];
        if (end <= start) throw new RowError('the end must come after the start');
        return { mixes: [[{ source, start, end }]] };
      });
      yield { id, ...row };
    }
  }

  keep(row: Row): void {
    const [utterance, recording] = wordsOf(row);
    this.#kept.utterance.add(utterance);
    this.#kept.recording.add(this.rowTable === 'segments' ? recording : utterance);
  }

  /** Once every row has been judged: each other table's name and the bytes of each line that is left of it. */
  async *remainder(): AsyncGenerator<[table: string, bytes: string]> {
    const { utterance, speaker } = this.#kept;
    const speakersOf = {
      utt2spk: (words: string[]) => utterance.has(words[0]) && words[1],
      spk2utt: (words: string[]) => words.slice(1).some((id) => utterance.has(id)) && words[0],
    };
    const speakerTable = (['utt2spk', 'spk2utt'] as const).find((name) => this.otherTables.includes(name));
    if (speakerTable) {
      for await (const line of this.#lines(speakerTable)) {
        const id = speakersOf[speakerTable](wordsOf(line));
        if (id) speaker.add(id);
      }
    }
    for (const table of this.otherTables) {
      const subject = subjectOf(table) as Subject;
      for await (const line of this.#lines(table)) {
        const words = wordsOf(line);
        const id = words[table.endsWith('rttm') ? 1 : 0] ?? '';
        if (/^(spk|reco)2utt$/.test(table)) {
          const left = words.slice(1).filter((word) => utterance.has(word));
          if (left.length > 0)
            yield [table, left.length === words.length - 1 ? line.bytes : `${id} ${left.join(' ')}\n`];
        } else if (subject === 'corpus' || id.startsWith(';;') || this.#kept[subject].has(id))
          yield [table, line.bytes];
      }
    }
  }

  #sourceOf(audio: string): Source {
    return audio.endsWith('|') ? sourceOfCommand(audio.slice(0, -1), this.#paths) : { path: this.#paths.find(audio) };
  }

  async *#lines(table: string): AsyncGenerator<Line> {
    for await (const line of readLines(join(this.#folder, table)))
      if (line.number > 0 && /\S/.test(line.bytes)) yield line;
  }
}

/** Keeps 64 bits of each id's hash, so that a million take 8 MB. */
class IdSet {
  #hashes = new BigUint64Array(1024);
  #count = 0;
  #isSorted = true;

  add(id: string): void {
    const hash = hashOf(id);
    if (hash === this.#hashes[this.#count - 1]) return;
    if (this.#count === this.#hashes.length) {
      const larger = new BigUint64Array(2 * this.#count);
      larger.set(this.#hashes);
      this.#hashes = larger;
    }
    this.#hashes[this.#count++] = hash;
    this.#isSorted = false;
  }

  has(id: string): boolean {
    if (!this.#isSorted) this.#hashes.subarray(0, this.#count).sort();
    this.#isSorted = true;
    const hash = hashOf(id);
    let [low, high] = [0, this.#count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#hashes[middle] < hash) low = middle + 1;
      else high = middle;
    }
    return low < this.#count && this.#hashes[low] === hash;
  }
}

const hashOf = (id: string): bigint => createHash('sha256').update(id).digest().readBigUInt64LE();
