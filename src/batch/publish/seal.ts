// Label formats have no place for a signature, and labels that a person has corrected look just like ours. So a file
// carries its seal in the last digits of its modification time, which a move keeps and any edit destroys.
import { createHash } from 'node:crypto';
import { type BigIntStats, statSync, utimesSync } from 'node:fs';

/**
 * In microseconds. A seal sets the time back by less than this, which is less than a run takes, so `make` still finds
 * an output newer than its input. One other file in this many fits by chance.
 */
const PERIOD = 100_000n;

/** The microseconds by which a file's time lies past the last one that would seal it. */
function excessOf({ mtimeNs, size }: BigIntStats, author: string): bigint {
  const digest = createHash('sha256').update(`${size} ${author}`).digest().readUInt32BE();
  return (mtimeNs / 1000n + BigInt(digest)) % PERIOD;
}

export function seal(path: string, author: string): void {
  const stats = statSync(path, { bigint: true });
  const microseconds = Number(stats.mtimeNs / 1000n - excessOf(stats, author));
  // Node takes seconds as a double and rounds them down.
  utimesSync(path, stats.atime, (microseconds + 0.5) / 1e6);
}

export const isSealed = (path: string, author: string): boolean =>
  excessOf(statSync(path, { bigint: true }), author) === 0n;
