import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { settings } from './settings.ts';

/** The path of a file or folder in the cache. `make` writes it on first use, under another name until it is whole. */
export async function cached(name: string, make: (path: string) => unknown): Promise<string> {
  const path = join(settings.cache, name);
  if (existsSync(path)) return path;
  const partial = join(dirname(path), `.${process.pid}-${basename(path)}`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    await make(partial);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
  return path;
}
