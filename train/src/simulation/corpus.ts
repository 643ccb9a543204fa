import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findInputs, isFolder } from '../../../src/batch/find/inputs.ts';
import { readTextFile } from '../../../src/batch/text-file.ts';
import { InputError } from '../../../src/errors.ts';
import { groupByKey } from '../../../src/groups.ts';
import { readRttm } from '../../../src/labels/rttm.ts';
import { spansBySpeaker } from '../../../src/timeline/spans.ts';
import type { Sound } from './sound.ts';
import { toFrames, toSeconds } from './timing.ts';
import type { Pattern } from './turns.ts';
import type { Voice } from './voice.ts';

/** Everything that examples are made from, grouped by set. A larger set, or a longer voice, is listed more often. */
export interface Corpus {
  /** Speakers belong to the set that the first word of their folder names. */
  voices: Voice[][];
  noise: Sound[][];
  music: Sound[][];
  vocal: Sound[][];
  /** Short words and cries from vocal/, which count as speech. */
  interjections: Sound[];
  rooms: Sound[];
  meetings: Pattern[];
}

export interface Decoder {
  readSound(path: string): Promise<Sound>;
  readVoice(paths: string[]): Promise<Voice>;
}

const INTERJECTION_SETS = ['filler', 'hum', 'shout', 'word'];
const LEAST_SPEECH_FRAMES = toFrames(1.5);
/** Under this many dB of clearance, a voice's background hides where its speech ends. */
const LEAST_CLEARANCE = 22;

/** Reads speech/, turns/ and, where they exist, noise/, music/, vocal/ and rooms/. */
export async function loadCorpus(folder: string, decoder: Decoder): Promise<Corpus> {
  const readSets = async (kind: string, accept = (_set: string) => true) => {
    const sets = groupsIn(join(folder, kind))
      .filter(({ name }) => accept(name))
      .map(({ paths }) => Promise.all(paths.map(decoder.readSound)));
    return (await Promise.all(sets))
      .map((set) => set.filter(({ levels }) => levels.length > 2))
      .filter((set) => set.length > 0);
  };
  const meetings = readMeetings(join(folder, 'turns'));
  const [voices, noise, music, vocal, interjections, rooms] = await Promise.all([
    readVoices(join(folder, 'speech'), decoder).then(weighted),
    readSets('noise').then(weighted),
    readSets('music').then(weighted),
    readSets('vocal', (set) => !INTERJECTION_SETS.includes(set)).then(weighted),
    readSets('vocal', (set) => INTERJECTION_SETS.includes(set)),
    readSets('rooms'),
  ]);
  return {
    voices,
    noise,
    music,
    vocal,
    interjections: interjections.flat(),
    rooms: rooms.flat(),
    meetings,
  };
}

/** A weight that grows more slowly than the size keeps both many short sources and a few long ones in play. */
const repeated = <T>(item: T, size: number): T[] => Array(Math.max(1, Math.round(size ** 0.7))).fill(item);

const weighted = <T extends Sound>(sets: T[][]): T[][] =>
  sets.flatMap((set) =>
    repeated(set, toSeconds([...new Set(set)].reduce((sum, { levels }) => sum + levels.length, 0)) / 60),
  );

function groupsIn(folder: string): { name: string; paths: string[] }[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names
    .filter((name) => isFolder(join(folder, name)))
    .map((name) => ({ name, paths: findInputs([join(folder, name)]).map(({ path }) => path) }))
    .filter(({ paths }) => paths.length > 0);
}

async function readVoices(folder: string, decoder: Decoder): Promise<Voice[][]> {
  const speakers = groupsIn(folder);
  const voices = await Promise.all(speakers.map(({ paths }) => decoder.readVoice(paths)));
  const byCorpus = groupByKey(
    voices.flatMap((voice, index) => {
      if (voice.speechFrames < LEAST_SPEECH_FRAMES || voice.clearance < LEAST_CLEARANCE) return [];
      const [corpus] = speakers[index].name.split('-');
      return repeated([corpus, voice] as const, toSeconds(voice.speechFrames) / 3);
    }),
  );
  if (new Set([...byCorpus.values()].flat()).size < 2) {
    throw new InputError(folder, 'needs a sub-folder of clean speech for each of at least two speakers');
  }
  return [...byCorpus.values()];
}

function readMeetings(folder: string): Pattern[] {
  const files = existsSync(folder) ? findInputs([folder], (path) => /\.rttm$/i.test(path)) : [];
  const meetings = files
    .flatMap(({ path }) => [...readRttm(readTextFile(path), path).values()])
    .map((turns) => [...spansBySpeaker(turns).values()].filter((spans) => spans.length > 0))
    .filter((meeting) => meeting.length > 0);
  if (meetings.length === 0) throw new InputError(folder, 'needs RTTM files of real turn-taking');
  return meetings;
}
