// The audio that a record of named fields stands for, in NeMo, Lhotse, Hugging Face and plain tables.
import { hasRecordingExtension } from '../../audio/extensions.ts';
import type { Source } from '../find/recordings.ts';
import { type Excerpt, type PathFinder, type Row, RowError, secondsOf, sourceOfCommand } from './rows.ts';

type Fields = Readonly<Record<string, unknown>>;

const HUGGING_FACE_FIELD = /^(.*_)?file_names?$/;
/** What people call the column in a table of their own. Common Voice has `path`. */
const PLAIN_FIELD = /^(path|file|file_?path|filename|(audio|wav)(_?(path|file|filename))?)$/;
/** Such a table's times may be seconds, milliseconds or samples, in that file or in another. */
const TIME_FIELD = /^(start|begin|offset|onset|end|stop)(_?(time|sec(onds)?|m?s|sample|frame))?$/i;

export const namesAudio = (field: string): boolean => field === 'audio_filepath' || HUGGING_FACE_FIELD.test(field);
export const mayNameAudio = (field: string): boolean => PLAIN_FIELD.test(field);

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {});
const listOf = (value: unknown): unknown[] => [value ?? []].flat();

export function readRecord(value: unknown, paths: PathFinder): Pick<Row, 'id' | 'mixes'> {
  const record = fieldsOf(value);
  const id = record.id === undefined ? undefined : String(record.id);
  if (record.audio_filepath ?? record.audio_filename) return { id, mixes: [[readNemo(record, paths)]] };
  if (/Cut$/.test(String(record.type)) || fieldsOf(record.recording).sources) {
    return { id, mixes: [readCut(record, record.type, 0, paths)] };
  }
  const named = Object.keys(record).flatMap((field) => (HUGGING_FACE_FIELD.test(field) ? listOf(record[field]) : []));
  if (named.length === 0) named.push(plainPathOf(record));
  // Other columns may name pictures.
  const recordings = named.filter((name) => hasRecordingExtension(String(name).trim()));
  const mixOf = (name: unknown) => [{ source: { path: paths.find(name, true) }, start: 0, end: Infinity }];
  return { id, mixes: (recordings.length > 0 ? recordings : named.slice(0, 1)).map(mixOf) };
}

function plainPathOf(record: Fields): unknown {
  const fields = Object.keys(record);
  const named = fields.filter((field) => PLAIN_FIELD.test(field)).map((field) => record[field]);
  if (named.length === 0)
    throw new RowError('names no recording: expected path, audio_filepath, file_name or a Lhotse cut');
  const time = fields.find((field) => TIME_FIELD.test(field));
  if (time)
    throw new RowError(`"${time}" is not read; for parts of recordings, use audio_filepath, offset and duration`);
  return named.find((name) => hasRecordingExtension(String(name).trim())) ?? named[0];
}

function readNemo(record: Fields, paths: PathFinder): Excerpt {
  const files = listOf(record.audio_filepath ?? record.audio_filename).map((file) => paths.find(file));
  if (files.length === 0) throw new RowError('the path of the recording is missing');
  const start = secondsOf('offset', record.offset, 0);
  // NeMo reads to the end if the duration is 0 or null.
  const end = start + (secondsOf('duration', record.duration, 0) || Infinity);
  const channel = typeof record.channel_selector === 'number' ? record.channel_selector : undefined;
  return { source: files.length > 1 ? conversationOf(files) : { path: files[0], channel }, start, end };
}

const conversationOf = (tracks: readonly string[]): Source => ({ path: tracks.join(' + '), tracks });

function readCut(cut: Fields, type: unknown, at: number, paths: PathFinder): Excerpt[] {
  if (type === 'PaddingCut') return [];
  if (type === 'MixedCut') {
    return listOf(cut.tracks)
      .map(fieldsOf)
      .filter(({ mute }) => !mute)
      .flatMap((track) => readCut(fieldsOf(track.cut), track.type, at + secondsOf('offset', track.offset, 0), paths));
  }
  const recording = fieldsOf(cut.recording);
  // A cut's times are those after its recording has been sped up.
  const speed = listOf(recording.transforms)
    .map(fieldsOf)
    .filter(({ name }) => name === 'Speed' || name === 'Tempo')
    .reduce((product, { kwargs }) => product * Number(fieldsOf(kwargs).factor), 1);
  if (!(speed > 0)) throw new RowError("the recording's speed factor is not a positive number");
  const start = speed * secondsOf('start', cut.start);
  const end = start + speed * secondsOf('duration', cut.duration);
  return [{ source: sourceOfChannels(recording, listOf(cut.channel), paths), start, end, at: at * speed }];
}

/** A recording's channels may lie in one file or in several. */
function sourceOfChannels(recording: Fields, wanted: readonly unknown[], paths: PathFinder): Source {
  const sources = listOf(recording.sources)
    .map(fieldsOf)
    .filter(({ channels }) => wanted.length === 0 || listOf(channels).some((channel) => wanted.includes(channel)))
    .map(({ type, source, channels }): Source => {
      if (type === 'command') return sourceOfCommand(String(source), paths);
      if (type !== 'file') throw new RowError(`the audio is of type ${JSON.stringify(type)}, and only files are read`);
      const isPart = wanted.length === 1 && listOf(channels).length > 1;
      return { path: paths.find(source), channel: isPart ? listOf(channels).indexOf(wanted[0]) : undefined };
    });
  if (sources.length === 0) throw new RowError('the cut has no recording for its channel');
  return sources.length === 1 ? sources[0] : conversationOf(sources.map(({ path }) => path));
}
