import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { InputError } from '../errors.ts';
import { readTextFile } from './text-file.ts';

/**
 * The paths in a file with one a line, or in standard input for "-". A relative path is looked for from the working
 * folder, and then beside the list.
 */
export async function readList(list: string): Promise<string[]> {
  const paths = (list === '-' ? await text(process.stdin) : readTextFile(list))
    .split(/[\r\n\0]+/)
    .filter((line) => line.trim() !== '' && (!line.startsWith('#') || existsSync(line)))
    .map((line) => {
      // Spreadsheets and file managers put quotes around a path.
      const bare = line.trim().replace(/^"(.*)"$/, '$1');
      const candidates = [line, bare, ...(isAbsolute(bare) ? [] : [join(dirname(list), bare)])];
      return candidates.find((path) => existsSync(path)) ?? bare;
    });
  if (paths.length === 0) throw new InputError(list, 'the list names no recordings');
  return paths;
}
