import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { FileTree, Origin } from './source.ts';

export interface Places {
  base?: string | undefined;
  /** Holds `<owner>+<name>/repo` for each repository that need not be cloned. */
  mirror?: string | undefined;
  /** Where clones and Debian packages are kept between runs. */
  downloads: string;
}

const MAX_OUTPUT_BYTES = 2 ** 31;

export function openOrigin(origin: Origin, places: Places): FileTree {
  if (origin === 'base') return folderTree(places.base ?? '');
  if ('debian' in origin) return folderTree(unpackDebian(origin.debian, places.downloads));
  return commitTree(findClone(origin.repository, origin.commit, places), origin.commit);
}

function folderTree(folder: string): FileTree {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return {
    paths: files.map((file) => relative(folder, join(file.parentPath, file.name))).sort(),
    read: (paths) => paths.map((path) => readFileSync(join(folder, path))),
  };
}

function commitTree(clone: string, commit: string): FileTree {
  const git = (args: string[], input = '') =>
    execFileSync('git', ['-C', clone, ...args], { input, maxBuffer: MAX_OUTPUT_BYTES });
  const blobs = new Map<string, string>();
  for (const entry of git(['ls-tree', '-rz', commit]).toString().split('\0')) {
    const [, blob, path] = /^\d+ blob (\w+)\t(.+)$/s.exec(entry) ?? [];
    if (blob && path) blobs.set(path, blob);
  }
  return {
    paths: [...blobs.keys()],
    read: (paths) => splitBatch(git(['cat-file', '--batch'], paths.map((path) => `${blobs.get(path)}\n`).join(''))),
  };
}

/** Splits the output of `git cat-file --batch`. A blob that a partial mirror lacks comes back empty. */
function splitBatch(output: Buffer): Buffer[] {
  const contents: Buffer[] = [];
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [, , size] = output.toString('latin1', at, start).split(' ');
    const end = start + Number(size ?? 0);
    contents.push(output.subarray(start, end));
    at = size ? end + 1 : end;
  }
  return contents;
}

function findClone(repository: string, commit: string, { mirror, downloads }: Places): string {
  const name = repository.replace('/', '+');
  if (mirror && existsSync(join(mirror, name, 'repo'))) return join(mirror, name, 'repo');
  return fillOnce(join(downloads, name), (cwd) => {
    execFileSync('git', ['init', '--quiet', '--bare'], { cwd });
    execFileSync('git', ['fetch', '--depth=1', `https://github.com/${repository}`, commit], { cwd });
  });
}

function unpackDebian(name: string, downloads: string): string {
  return fillOnce(join(downloads, name), (cwd) => {
    execFileSync('apt-get', ['download', name], { cwd, stdio: 'pipe' });
    for (const archive of readdirSync(cwd)) {
      execFileSync('dpkg-deb', ['--extract', archive, '.'], { cwd });
      rmSync(join(cwd, archive));
    }
  });
}

/** Fills a folder unless it exists, under another name until it is whole, so that a broken download is tried again. */
function fillOnce(folder: string, fill: (folder: string) => void): string {
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  fill(partial);
  renameSync(partial, folder);
  return folder;
}
