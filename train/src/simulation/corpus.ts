import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findInputs, isFolder } from '../../../src/batch/find/inputs.ts';
import { readTextFile } from '../../../src/batch/text-file.ts';
import { InputError } from '../../../src/errors.ts';
import { groupByKey } from '../../../src/groups.ts';
import { readRttm } from '../../../src/labels/rttm.ts';
import { spansBySpeaker } from '../../../src/timeline/spans.ts';
import type { Labelled } from '../labelled.ts';
import type { Recording } from './recordings.ts';
import type { Sound } from './sound.ts';
import { toFrames, toSeconds } from './timing.ts';
import type { Pattern } from './turns.ts';
import type { Voice } from './voice.ts';

export interface Speaker extends Voice {
  /** Folders that may be one person have the same number. */
  person: number;
}

/** Everything that examples are made from, grouped by set. A larger set, or a longer voice, is listed more often. */
export interface Corpus {
  /** Speakers belong to the set that the first word of their folder names. */
  voices: Speaker[][];
  /** Those of the sets that have no script. */
  unscripted: Voice[][];
  /** Real recordings, listed once for each minute: those sets as they are, and the user's own. */
  monologues: Recording[];
  own: Recording[];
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
  /** Only a run that starts from weights learns from real recordings. */
  readRecording?(recording: Labelled): Promise<Recording>;
}

const INTERJECTION_SETS = ['filler', 'hum', 'shout', 'word'];
const UNSCRIPTED_SETS = ['narrative', 'retelling', 'creole'];
/** These have a folder for each clip, since they do not say who speaks. */
const UNNAMED_SETS = ['cvclip', 'picovoice', 'radio'];
const LEAST_SPEECH_FRAMES = toFrames(1.5);
/** Under this many dB of clearance, a voice's background hides where its speech ends. */
const LEAST_CLEARANCE = 22;

/** Reads speech/, turns/ and, where they exist, noise/, music/, vocal/ and rooms/. */
export async function loadCorpus(folder: string, decoder: Decoder, own: readonly Labelled[]): Promise<Corpus> {
  const readRecordings = async (recordings: readonly Labelled[]) =>
    (await Promise.all(decoder.readRecording ? recordings.map(decoder.readRecording) : [])).flatMap(
      (recording): Recording[] => Array(Math.ceil(toSeconds(recording.levels.length) / 60)).fill(recording),
    );
  const speakers = groupsIn(join(folder, 'speech'));
  const talks = speakers.filter(({ name }) => UNSCRIPTED_SETS.includes(setOf(name))).flatMap(({ paths }) => paths);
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
    readVoices(join(folder, 'speech'), speakers, decoder),
    readSets('noise').then(weighted),
    readSets('music').then(weighted),
    readSets('vocal', (set) => !INTERJECTION_SETS.includes(set)).then(weighted),
    readSets('vocal', (set) => INTERJECTION_SETS.includes(set)),
    readSets('rooms'),
  ]);
  return {
    voices: weighted([...voices.values()]),
    unscripted: weighted(UNSCRIPTED_SETS.flatMap((set) => (voices.has(set) ? [voices.get(set) ?? []] : []))),
    monologues: await readRecordings(talks.map((path) => ({ path, hasListeners: true }))),
    own: await readRecordings(own),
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

async function readVoices(
  folder: string,
  speakers: ReturnType<typeof groupsIn>,
  decoder: Decoder,
): Promise<Map<string, Speaker[]>> {
  const voices = await Promise.all(speakers.map(({ paths }) => decoder.readVoice(paths)));
  const byCorpus = groupByKey(
    voices.flatMap((voice, index) => {
      if (voice.speechFrames < LEAST_SPEECH_FRAMES || voice.clearance < LEAST_CLEARANCE) return [];
      const set = setOf(speakers[index].name);
      const person = UNNAMED_SETS.includes(set) ? voices.length + UNNAMED_SETS.indexOf(set) : index;
      return repeated([set, { ...voice, person }] as const, toSeconds(voice.speechFrames) / 3);
    }),
  );
  if (new Set([...byCorpus.values()].flat()).size < 2) {
    throw new InputError(folder, 'needs a sub-folder of clean speech for each of at least two speakers');
  }
  return byCorpus;
}

const setOf = (speaker: string): string => speaker.split('-')[0];

function readMeetings(folder: string): Pattern[] {
  const files = existsSync(folder) ? findInputs([folder], (path) => /\.rttm$/i.test(path)) : [];
  const meetings = files
    .flatMap(({ path }) => [...readRttm(readTextFile(path), path).values()])
    .map((turns) => [...spansBySpeaker(turns).values()].filter((spans) => spans.length > 0))
    .filter((meeting) => meeting.length > 0);
  if (meetings.length === 0) throw new InputError(folder, 'needs RTTM files of real turn-taking');
  return meetings;
}
