// Names of recordings and speakers, made fit for formats that cannot quote them.

export const pathParts = (path: string): string[] => path.split(/[/\\]/).filter((part) => part !== '' && part !== '.');

export const baseName = (path: string): string => pathParts(path).at(-1) ?? path;

const withoutExtension = (name: string): string => name.replace(/(?<=[^/])\.[^./]*$/, '');

/** The file name without folder and extension, which is how label files name a recording. */
export const stemOf = (path: string): string => withoutExtension(baseName(path));

/** Ever more specific names for a path: "c", "b/c", "a/b/c", "c.wav", "b/c.wav", "a/b/c.wav". */
export function namesFor(path: string): string[] {
  const tails = pathParts(path).map((_, index, parts) => parts.slice(-1 - index).join('/'));
  return [...new Set([...tails.map(withoutExtension), ...tails, path])];
}

/** For each of these different paths, the shortest name that fits no other. */
export function recordingIds(paths: readonly string[]): string[] {
  const candidates = paths.map(namesFor);
  const uses = new Map<string, number>();
  for (const name of candidates.flat()) uses.set(name, (uses.get(name) ?? 0) + 1);
  return candidates.map((names, index) => names.find((name) => uses.get(name) === 1) ?? paths[index]);
}

/** Percent-encodes white space, and whatever would read as such a code, so that different names stay different. */
export const escapeWord = (name: string): string =>
  name.replace(/[\s\p{Cc}]|^["#;]|%(?=[0-9A-F]{2})/gu, encodeURIComponent);

export const unescapeWord = (word: string): string =>
  word.replace(/(%[0-9A-F]{2})+/g, (codes) =>
    new TextDecoder('utf-8', { ignoreBOM: true }).decode(
      Uint8Array.from(codes.slice(1).split('%'), (code) => Number.parseInt(code, 16)),
    ),
  );

/** Percent-encodes control characters, which would break a line, be illegal in XML or steer a terminal. */
export const printable = (text: string): string =>
  text.replace(/[\p{Cc}\u2028\u2029\ufffe\uffff]/gu, encodeURIComponent);

/** Numbers the repeats: "Ann", "Ann (2)". */
export function distinctNames(names: readonly string[]): string[] {
  const taken = new Set(names);
  const uses = new Map<string, number>();
  return names.map((name) => {
    let count = (uses.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} (${count})`)) count++;
    uses.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}

/** Such as `"a", "b", "c" and 4 more`. */
export function someNames(names: readonly string[], limit = 3): string {
  const shown = names.slice(0, limit).map((name) => `"${name}"`);
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}

/** One line of text for XML, HTML or WebVTT. */
export const escapeMarkup = (text: string): string =>
  printable(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Text between double quotes. */
export const escapeAttribute = (text: string): string => escapeMarkup(text).replaceAll('"', '&quot;');
