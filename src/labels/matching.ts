// Pairs recordings with the names under which label files list them.
import { groupByKey } from '../groups.ts';
import { baseName, namesFor } from './names.ts';

/** Tools differ in letter case, in Unicode form and in what they put for a space. */
export const loosely = (name: string): string =>
  name.normalize().toLowerCase().replace(/\s/g, '_').replaceAll('\\', '/');

/** The AMI corpus labels ES2004a.Mix-Headset.wav as ES2004a. */
const AMI_MICROPHONE = /\.(Mix-Headset|Mix-Lapel|Array\d-\d+)(?=\.\w+$)/;

/** Finds items by a recording's path. An item's name is any end of that path, with or without the extension. */
export class NameIndex<Item> {
  readonly #exact: Map<string, Item[]>;
  readonly #loose: Map<string, Item[]>;
  readonly #byLastPart: Map<string, Item[]>;

  constructor(entries: readonly (readonly [name: string, item: Item])[]) {
    this.#exact = groupByKey(entries);
    this.#loose = groupByKey(entries.map(([name, item]) => [loosely(name), item]));
    this.#byLastPart = groupByKey(entries.map(([name, item]) => [loosely(baseName(name)), item]));
  }

  /** The items with the most specific name that fits. If `lenient`, another spelling or folder is the last resort. */
  find(path: string, lenient: boolean): Item[] {
    const names = [...new Set([path, path.replace(AMI_MICROPHONE, '')])].flatMap(mostSpecificFirst);
    const first = (index: Map<string, Item[]>, keys: string[]) => keys.map((key) => index.get(key)).find(Boolean);
    const exact = first(this.#exact, names);
    if (exact || !lenient) return exact ?? [];
    const looseNames = names.map(loosely);
    return first(this.#loose, looseNames) ?? first(this.#byLastPart, looseNames) ?? [];
  }
}

const mostSpecificFirst = (path: string): string[] =>
  namesFor(path)
    .map((name) => ({ name, depth: name.split('/').length }))
    .sort((a, b) => b.depth - a.depth || b.name.length - a.name.length)
    .map(({ name }) => name);
