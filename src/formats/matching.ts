// Pairs recordings with the names under which label files list them.
import { groupByKey } from '../groups.ts';
import { baseName, namesFor } from './names.ts';

/** Tools differ in letter case, in Unicode form and in what they put for a space. */
const loosely = (name: string): string => name.normalize().toLowerCase().replace(/\s/g, '_').replaceAll('\\', '/');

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

  /** The items with the most specific name that fits. With `anyFolder`, a name in another folder is the last resort. */
  find(path: string, anyFolder: boolean): Item[] {
    const depth = (name: string) => name.split('/').length;
    const names = [...new Set([path, path.replace(AMI_MICROPHONE, '')].flatMap(namesFor))].sort(
      (a, b) => depth(b) - depth(a) || b.length - a.length,
    );
    const first = (index: Map<string, Item[]>, keys: string[]) => keys.map((key) => index.get(key)).find(Boolean);
    const looseNames = names.map(loosely);
    return (
      first(this.#exact, names) ??
      first(this.#loose, looseNames) ??
      (anyFolder ? first(this.#byLastPart, looseNames) : undefined) ??
      []
    );
  }
}
