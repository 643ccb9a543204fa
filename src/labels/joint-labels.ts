// Where a label's text says who speaks, one label can name several people: "Ann+Bo", "Ann & Bo", "Ann, Bo".
import type { Turn } from '../timeline/types.ts';

const SURE_JOINER = /\s*\+\s*|\s+&\s+/;
const ANY_JOINER = /\s*[+&,;/|]\s*|\s+and\s+/i;
const NAME = /^\S+( \S+){0,2}$/;

/**
 * Gives each person in a joint label a turn. Prose has commas and "and" too, so those count only if everything that they
 * join is also a label by itself.
 */
export function splitJointLabels(labels: readonly Turn[]): Turn[] {
  const texts = new Set(labels.map(({ speaker }) => speaker));
  const joinsKnownNames = [...texts].every((text) => text.split(ANY_JOINER).every((part) => texts.has(part)));
  return labels.flatMap((label) => {
    const names = label.speaker.split(joinsKnownNames ? ANY_JOINER : SURE_JOINER);
    return names.every((name) => NAME.test(name)) ? names.map((speaker) => ({ ...label, speaker })) : [label];
  });
}
