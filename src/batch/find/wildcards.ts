import { existsSync } from 'node:fs';
import { isAbsolute, normalize } from 'node:path';
import { convertPathToPattern, glob } from 'tinyglobby';

/**
 * Expands `*`, `?` and `**`, which the shells of Windows leave to the program. A name that exists stays as it is, and so
 * does one that fits nothing, so that it fails in its turn.
 */
export async function expandWildcards(paths: readonly string[]): Promise<string[]> {
  const expand = async (path: string) => {
    if (!/[*?]/.test(path) || existsSync(path)) return [path];
    const pattern = convertPathToPattern(path).replace(/\\([*?])/g, '$1');
    const matches = await glob(pattern, {
      absolute: isAbsolute(path),
      onlyFiles: path.includes('**'),
      expandDirectories: false,
      caseSensitiveMatch: process.platform !== 'win32',
    });
    return matches.length > 0 ? matches.sort().map((match) => normalize(match.replace(/\/$/, ''))) : [path];
  };
  return (await Promise.all(paths.map(expand))).flat();
}
