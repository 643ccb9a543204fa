// What an output may replace: never an input, and without `force` only what the same command wrote.
import { type BigIntStats, closeSync, fstatSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { InputError, UsageError } from '../../errors.ts';
import { speakers, summary } from '../../labels/csv.ts';
import { withFile } from '../../system-errors.ts';
import { isSealed } from './seal.ts';

const OPENING_BYTES = 1024;
const BLOCK_BYTES = 2 ** 16;

const SVG =
  /^<svg xmlns="[^"]+" role="img" aria-label="[^"]*" width="\d+" height="\d+" viewBox="[^"]+" fill="currentColor" font-family="-apple/;

/** How each command's results begin, which tells those without a seal: copies, and those of release 0.1. Labels and audio have no such mark. */
const OPENINGS: Record<string, readonly RegExp[] | undefined> = {
  detect: [
    /^\{("version":1,"file":".*?","method":"|"file":".*?","error":")/,
    /^file,duration,speechSeconds,overlapSeconds,overlapShare,segments,verdict,truncated,error\n/,
    /^file,start,end,duration,kind,score,speakers\n/,
    ...[summary, speakers].map(({ header }) => new RegExp(`^${header}`)),
    /^.+: (no overlap|[\d.]+% of the speech is overlapped) \(.+\).*\n/,
  ],
  eval: [/^\{"version":1,"method":"/, /^file,scoredSeconds,referenceSeconds,detectedSeconds,/, /^.+\nagainst "/],
  report: [
    /^<!doctype html><html lang="en"><head><meta charset="utf-8"\/><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src data:/,
  ],
  plot: [SVG],
  experiment: [SVG, /^Equal error rate in percent, with/, /^\{.*"methods":\[\{"method":"[\w-]+","bySir":/],
};

export interface Claim {
  /** The command and, where the output's name comes from a recording's, that recording. */
  readonly author: string;
  readonly force?: boolean;
}

/** Whether `path` holds nothing that would be lost. A file that equals `draft` does not. */
function isReplaceable(path: string, { author, force }: Claim, draft?: string): boolean {
  return withFile(path, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (force || !stats?.isFile() || stats.size === 0 || isSealed(path, author)) return true;
    const opening = openingOf(path);
    return OPENINGS[author]?.some((mark) => mark.test(opening)) || (draft !== undefined && areEqual(path, draft));
  });
}

export function refuseToReplace(path: string, claim: Claim, draft?: string): void {
  if (isReplaceable(path, claim, draft)) return;
  const [command, ...recording] = claim.author.split(' ');
  const work = `${command} wrote${recording.length > 0 ? ' for this recording' : ''}`;
  throw new InputError(path, `kept, because it is not what ${work}; choose another --out, or add --force`);
}

/** The first lines of a file, or nothing if there is none. */
export const openingOf = (path: string): string =>
  withFile(path, () =>
    statSync(path, { throwIfNoEntry: false })?.isFile() ? readBytes(path, 0, OPENING_BYTES).toString() : '',
  );

function areEqual(first: string, second: string): boolean {
  for (let position = 0; ; position += BLOCK_BYTES) {
    const block = readBytes(first, position, BLOCK_BYTES);
    if (!block.equals(readBytes(second, position, BLOCK_BYTES))) return false;
    if (block.length === 0) return true;
  }
}

function readBytes(path: string, position: number, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}

/** A check that throws for an output which is one of the inputs, or standard input, under whatever name or link. */
export function inputGuard(inputs: readonly (string | undefined)[]): (output: string) => void {
  let identities: Set<string | undefined> | undefined;
  return (output) => {
    const identity = identityOf(output);
    if (identity === undefined) return;
    identities ??= new Set([0, ...inputs.filter((path) => path !== undefined)].map(identityOf));
    if (identities.has(identity)) throw new UsageError(`${output}: the output would replace an input`);
  };
}

export const refuseToOverwrite = (outputs: readonly string[], inputs: readonly (string | undefined)[]): void =>
  outputs.forEach(inputGuard(inputs));

/** The same for every name of a file, and nothing for what is not a file. */
function identityOf(file: string | number): string | undefined {
  try {
    const stats: BigIntStats =
      typeof file === 'number' ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
    if (!stats.isFile()) return undefined;
    // Some network drives give every file the number 0.
    return stats.ino === 0n ? realpathSync.native(String(file)) : `${stats.dev}:${stats.ino}`;
  } catch {
    return undefined;
  }
}
