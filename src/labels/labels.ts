// What label files mean: who speaks when, and where that is overlap.
import { InputError } from '../errors.ts';
import { byTime, intersect, overlapOfTurns, spansNear, union } from '../timeline/spans.ts';
import type { Span, Turn } from '../timeline/types.ts';
import { readAudacity } from './audacity.ts';
import { isMark, isSpeech, OVERLAP, SOUND, splitJointLabels, withoutBrackets } from './label-text.ts';
import { checkNames, HAS_NUL } from './lines.ts';
import { distinctNames, stemOf } from './names.ts';
import { readRttm } from './rttm.ts';
import { isTextGrid, readTextGrid } from './textgrid.ts';
import type { Tier } from './tiers.ts';
import { isSubtitles, readSubtitles } from './transcripts/subtitles.ts';
import type { Transcript } from './transcripts/transcript.ts';
import { isJson, readWhisper } from './transcripts/whisper.ts';

/** Tiers that are about the recording, not by a speaker. */
const REMARKS = /^(notes?|comments?|events?|noises?|music|topics?)$/i;

/** A tier whose intervals hold who speaks, not what is said. */
const WHO_SPEAKS = /^(speakers?|talkers?|spk|who|turns?|diari[sz]ation)$/i;

/** Aligners and ELAN give one speaker several tiers: "Ann - words", "Ann - phones", "words@Ann". */
const LAYER = '(?:words?|phones?|phonemes?|syllables?|utterances?|sentences?|transcript(?:ion)?|translation|gloss)';
const LAYER_IN_NAME = new RegExp(`(?:^|[ _/.-]{1,3})${LAYER}$|^${LAYER}[ _/.@-]+`, 'i');

/** How label files are read. */
export interface LabelOptions {
  /** The TextGrid tiers to read. By default, those that are not remarks. */
  tiers?: readonly string[];
  /** Called for each word or cue of a transcript that cannot be read, which is then left out. By default it is thrown. */
  onFault?(error: InputError): void;
}

/** In lower case, the preferred one first. A .txt is Audacity's labels. */
export const TRANSCRIPT_EXTENSIONS = ['.json', '.vtt', '.srt'];
export const DIARIZATION_EXTENSIONS = ['.rttm', '.textgrid', ...TRANSCRIPT_EXTENSIONS, '.txt'];

/** The turns of each recording in RTTM, a TextGrid, Audacity labels or a transcript. The content decides which it is. */
export function readLabels(text: string, file: string, { tiers, onFault }: LabelOptions = {}): Map<string, Turn[]> {
  const only = (turns: Turn[]) => {
    checkNames(
      turns.map(({ speaker }) => speaker),
      text,
      file,
    );
    return new Map([[recordingNameOf(file), turns]]);
  };
  if (text.slice(0, 100).includes('\0') && !isTextGrid(text)) throw new InputError(file, HAS_NUL);
  if (isTextGrid(text) || /\.textgrid$/i.test(file)) {
    return only(turnsOfTiers(chooseTiers(readTextGrid(text, file), file, tiers)));
  }
  if (/^[ \t]*SPEAKER[ \t]+\S+[ \t].*<NA>/im.test(text) || /\.rttm$/i.test(file)) {
    const recordings = readRttm(text, file);
    return recordings.size > 0 ? recordings : only([]);
  }
  if (isJson(text) || isSubtitles(text) || /\.(json|vtt|srt)$/i.test(file)) {
    const { turns } = readTranscript(text, file, onFault);
    if (turns.length === 0) throw new InputError(file, 'this transcript names no speakers');
    return only(turns.filter(({ start, end }) => end > start).sort(byTime));
  }
  if (!/\.txt$/i.test(file) && !/^[ \t"]*-?\d+([.,]\d+)?[ \t;,"]+\d/m.test(text) && text.trim() !== '') {
    throw new InputError(file, 'not RTTM, a TextGrid, Audacity labels or a transcript');
  }
  return only(turnsOfNames(readAudacity(text, file)));
}

/** Without `onFault`, the first word or cue that cannot be read is thrown. */
export function readTranscript(text: string, file: string, onFault?: (error: InputError) => void): Transcript {
  const transcript = isJson(text) || /\.json$/i.test(file) ? readWhisper(text, file) : readSubtitles(text, file);
  for (const fault of transcript.faults) {
    if (!onFault) throw fault;
    onFault(fault);
  }
  return transcript;
}

/** The recording that a label file is named after. Zoom calls its transcripts "name.transcript.vtt". */
export const recordingNameOf = (file: string): string => stemOf(file).replace(/\.(labels|transcript)$/i, '');

/** Labels whose text says who speaks. */
function turnsOfNames(labels: readonly Turn[]): Turn[] {
  // Some put every name in brackets.
  const isBare = ({ speaker }: Turn) => withoutBrackets(speaker) === speaker;
  const bareNames = new Set(labels.filter(isBare).map(({ speaker }) => speaker));
  const spoken = labels
    .map((label) => {
      const inside = withoutBrackets(label.speaker);
      const isName = bareNames.size === 0 || bareNames.has(inside) || isMark(inside);
      return { ...label, speaker: /^both$/i.test(inside) ? 'overlap' : isName ? inside : label.speaker };
    })
    .filter(({ speaker }) => isSpeech(speaker) && !SOUND.test(speaker));
  return [...spoken.filter(({ speaker }) => isMark(speaker)), ...splitJointLabels(speakerTurns(spoken))].sort(byTime);
}

function turnsOfTiers(tiers: readonly Tier[]): Turn[] {
  const owners = distinctNames(tiers.map(({ name }) => name)).map((name) => name.replace(LAYER_IN_NAME, ''));
  const owned = tiers.filter((_, index) => owners[index] !== '');
  if (owned.length === 1 && namesSpeakers(owned[0])) return turnsOfNames(labelsOf(owned[0]));
  const bracketed = tiers.map(({ intervals }) => intervals.filter(({ text }) => text.includes('[')));
  // Conversation analysts put the words that two people say at once in square brackets, on both tiers.
  const isOverlappedTalk = (label: Turn, tier: number) =>
    label.speaker.startsWith('[') &&
    !SOUND.test(withoutBrackets(label.speaker)) &&
    bracketed.some(
      (spans, other) => owners[other] !== owners[tier] && intersect(spansNear(spans, label), [label]).length > 0,
    );
  return tiers.flatMap((tier, index) =>
    labelsOf(tier)
      .filter((label) => isSpeech(label.speaker) || isOverlappedTalk(label, index))
      .map((label) => {
        // With a single speaker's tier, only its text can tell of overlap. With several, "overlap" is a word they said.
        const marksOverlap = tiers.length === 1 && OVERLAP.test(label.speaker);
        return marksOverlap ? label : { ...label, speaker: owners[index] || 'speaker' };
      }),
  );
}

const labelsOf = ({ intervals }: Tier): Turn[] =>
  intervals.map(({ start, end, text }) => ({ start, end, speaker: text }));

function namesSpeakers(tier: Tier): boolean {
  const labels = speakerTurns(labelsOf(tier).filter(({ speaker }) => isSpeech(speaker)));
  return !isMark(tier.name) && (WHO_SPEAKS.test(tier.name) || splitJointLabels(labels).length > labels.length);
}

function chooseTiers(tiers: readonly Tier[], file: string, wanted?: readonly string[]): Tier[] {
  const missing = wanted?.find((name) => !tiers.some((tier) => tier.name === name));
  if (missing !== undefined) {
    throw new InputError(
      file,
      `no interval tier "${missing}" among ${tiers.map(({ name }) => `"${name}"`).join(', ')}`,
    );
  }
  return tiers.filter(({ name }) => (wanted ? wanted.includes(name) : tiers.length === 1 || !REMARKS.test(name)));
}

/** Overlap that is marked as such where there is any, and otherwise the time in which different speakers coincide. */
export function overlapOfLabels(labels: readonly Turn[]): Span[] {
  const marked = labels.filter(({ speaker }) => OVERLAP.test(speaker));
  return marked.length > 0 ? union(marked) : overlapOfTurns(speakerTurns(labels));
}

/** The labels that name a person. */
export const speakerTurns = (labels: readonly Turn[]): Turn[] => labels.filter(({ speaker }) => !isMark(speaker));
