// The one rule that pairs recordings with the names under which label files and manifests list them.
import { groupByKey } from '../groups.ts';
import { baseName, pathParts, stemOf } from './names.ts';

/** Tools differ in letter case, in Unicode form and in what they put for a space. */
export const loosely = (name: string): string => name.normalize('NFKC').toLowerCase().replace(/\s+/g, '_');

/** The AMI corpus labels ES2004a.Mix-Headset.wav as ES2004a. */
const AMI_MICROPHONE = /\.(Mix-Headset|Mix-Lapel|Array\d-\d+)(?=\.\w+$)/;

export interface MatchOptions {
  /** The folder that the names may be relative to. */
  home?: string;
  /** Whether a recording may, as a last resort, take its name from another folder. */
  anyFolder?(recording: string): boolean;
}

export interface Match<Item> {
  /** Those whose names fit the recording best, in their given order. */
  items: Item[];
  /** Another recording that they fit just as well. Copies that differ only in extension are no rivals. */
  rival?: string;
}

interface Name<Item> {
  parts: string[];
  item: Item;
}

/**
 * A name fits a recording if either path ends the other, with or without the extension. Each recording asks for the
 * names that fit it best, and each name goes to the recordings that it fits best. Recordings with no name are absent.
 */
export function matchNames<Item>(
  recordings: readonly string[],
  entries: readonly (readonly [name: string, item: Item])[],
  { home, anyFolder }: MatchOptions = {},
): Map<string, Match<Item>> {
  const names = entries.map(([name, item]) => ({ parts: partsOf(name), item }));
  const byWhole = groupByKey(names.map((name) => [keyOf(name.parts), name]));
  const byEnd = groupByKey(names.flatMap((name) => endsOf(name.parts).map((end) => [keyOf(end), name] as const)));
  const homeParts = home === undefined ? undefined : partsOf(home);

  const wishOf = (recording: string) => {
    const folders = partsOf(recording).slice(0, -1);
    const spellings = [...new Set([baseName(recording), stemOf(recording), plainStemOf(recording)])];
    const fitsAt = (depth: number, index: Map<string, Name<Item>[]>, rank = depth) =>
      spellings.flatMap((spelling, shortening) => {
        const end = [...folders, spelling].slice(-depth);
        return (index.get(keyOf(end)) ?? []).map((name) => {
          const isAtHome = homeParts && [...homeParts, ...name.parts.slice(0, -1)].join('/') === folders.join('/');
          const isExact = name.parts.slice(-depth).join('/') === end.join('/');
          return { name, fit: 16 * rank + 8 * Number(Boolean(isAtHome)) + 4 * Number(isExact) - shortening };
        });
      });
    let fits = fitsAt(folders.length + 1, byEnd);
    for (let depth = folders.length; depth > 0 && fits.length === 0; depth--) fits = fitsAt(depth, byWhole);
    if (fits.length === 0 && anyFolder?.(recording)) fits = fitsAt(1, byEnd, 0);
    const fit = fits.reduce((best, each) => Math.max(best, each.fit), -Infinity);
    return { recording, fit, names: fits.filter((each) => each.fit === fit).map(({ name }) => name) };
  };
  const wishes = [...new Set(recordings)].map(wishOf).filter((wish) => wish.names.length > 0);

  // Names that fit alike are spelt alike, so the first stands for them all.
  const claims = new Map<Name<Item>, { fit: number; owners: Map<string, string> }>();
  for (const { recording, fit, names } of wishes.toSorted((a, b) => b.fit - a.fit)) {
    const claim = claims.get(names[0]) ?? { fit, owners: new Map() };
    if (fit === claim.fit) claims.set(names[0], { fit, owners: claim.owners.set(identityOf(recording), recording) });
  }
  const matches = new Map<string, Match<Item>>();
  for (const { recording, fit, names } of wishes) {
    const claim = claims.get(names[0]);
    if (fit !== claim?.fit) continue;
    const [first, second] = claim.owners;
    const rival = second && (first[0] === identityOf(recording) ? second : first)[1];
    matches.set(recording, { items: names.map(({ item }) => item), rival });
  }
  return matches;
}

/** For `anyFolder`: whether a recording is the only one of its name among `recordings`. */
export function hasNoNamesake(recordings: readonly string[]): (recording: string) => boolean {
  const distinct = new Map(recordings.map((path) => [identityOf(path), path]));
  const namesakes = groupByKey(Array.from(distinct.values(), (path) => [loosely(plainStemOf(path)), path]));
  return (recording) => namesakes.get(loosely(plainStemOf(recording)))?.length === 1;
}

const partsOf = (path: string): string[] => pathParts(path).filter((part) => part !== '..');
const keyOf = (parts: readonly string[]): string => loosely(parts.join('/'));
const endsOf = (parts: readonly string[]): string[][] => parts.map((_, skipped) => parts.slice(skipped));
const plainStemOf = (path: string): string => stemOf(path.replace(AMI_MICROPHONE, ''));
const identityOf = (path: string): string => [...pathParts(path).slice(0, -1), plainStemOf(path)].join('/');
