// What the text of a label or an interval says: overlap, no speech, or who speaks.
import type { Turn } from '../timeline/types.ts';

/** Labels that mark overlap itself, and clean speech, in place of a speaker. */
export const OVERLAP = /^(overlap(s|ped|ping)?([ _-]speech)?|cross[ _-]?talk|ovl)([ _-]?\d+|:.*)?$/i;
const CLEAN = /^clean(:.*)?$/i;
export const isMark = (text: string): boolean => OVERLAP.test(text) || CLEAN.test(text);

/** What Praat, aligners and transcribers write where nobody speaks. */
const SILENCE = /^(!?sil|silen(t|ce)|sp|pause|p:|noise|non-?speech|[#_-])$/i;

/** Sounds that are named without brackets too. In running text they could be words that somebody said. */
export const SOUND =
  /^(laugh(s|ter|ing)?|cough(s|ing)?|breath(s|ing)?|sigh(s|ing)?|applause|music|silence|pause|(background[ _-])?noise)$/i;

/** Transcribers and aligners put all that is not a word in brackets: (laughs), ((door)), [noise], <eps>, {BR}, *sighs*. */
const BRACKETED = /\(+[^()]*\)+|\[[^[\]]*\]|<[^<>]*>|\{[^{}]*\}|\*[^*]+\*/g;

/** But these stand for speech whose words are not known. */
const UNCLEAR =
  /\b(unk|unknown|spn|x{2,}|inaudible|unintelligible|unclear|indistinct|foreign|cross-?talk|overlap\w*)\b|\?|\( +\)/i;

export const withoutBrackets = (text: string): string => text.replace(/^[<[({*]+\s*|\s*[>\])}*]+$/g, '');

export function isSpeech(text: string): boolean {
  if (SILENCE.test(text)) return false;
  const rest = text.replace(BRACKETED, '');
  return rest === text || /[\p{L}\p{N}]/u.test(rest) || UNCLEAR.test(text);
}

const SURE_JOINER = /\s*\+\s*|\s+&\s+/;
const ANY_JOINER = /\s*[+&,;/|]\s*|\s+and\s+/i;
const NAME = /^\S+( \S+){0,2}$/;

/**
 * Gives a turn to each person in a label such as "Ann+Bo", "Ann & Bo" or "Ann, Bo". Prose has commas and "and" too, so
 * those count only if everything that they join is also a label by itself.
 */
export function splitJointLabels(labels: readonly Turn[]): Turn[] {
  const texts = new Set(labels.map(({ speaker }) => speaker));
  const joinsKnownNames = [...texts].every((text) => text.split(ANY_JOINER).every((part) => texts.has(part)));
  return labels.flatMap((label) => {
    const names = label.speaker.split(joinsKnownNames ? ANY_JOINER : SURE_JOINER);
    return names.every((name) => NAME.test(name)) ? names.map((speaker) => ({ ...label, speaker })) : [label];
  });
}
