// Parsers for option values, to be handed to commander.
import { InvalidArgumentError, Option } from 'commander';
import type { Shard } from '../batch/find/recordings.ts';

export const forceOption = (): Option => new Option('--force', 'replace a file that this command did not write');

function numberParser(expected: string, isValid: (value: number) => boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (!Number.isFinite(value) || !isValid(value)) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };
}

export const parseNumber = numberParser('a number', () => true);
export const parseSeconds = numberParser('a number of seconds, 0 or more', (value) => value >= 0);
export const parseCount = numberParser('a whole number, 1 or more', (value) => Number.isInteger(value) && value >= 1);
export const parseWhole = numberParser('a whole number, 0 or more', (value) => Number.isInteger(value) && value >= 0);
export const parseMegabytes = numberParser('a number of megabytes, above 0', (value) => value > 0);
export const parsePort = numberParser(
  'a port, 0 to 65535',
  (value) => Number.isInteger(value) && value >= 0 && value < 2 ** 16,
);

/** A share as a fraction or a percentage: 0.05 or 5%. */
export function parseShare(text: string): number {
  const whole = text.endsWith('%') ? 100 : 1;
  const parse = numberParser('a share, such as 0.05 or 5%', (value) => value >= 0 && value <= whole);
  return parse(text.replace(/%$/, '')) / whole;
}

const parseScore = numberParser('a number from 0 to 1, "precision" or "recall"', (value) => value >= 0 && value <= 1);

export const parseThreshold = (text: string): number | 'precision' | 'recall' =>
  text === 'precision' || text === 'recall' ? text : parseScore(text);

export const parseNames = (text: string): string[] => text.split(',').map((name) => name.trim());

export function rangeParser(low: number, high: number, parse = parseNumber): (text: string) => number {
  return (text) => {
    const value = parse(text);
    if (value < low || value > high) throw new InvalidArgumentError(`Expected ${low} to ${high}.`);
    return value;
  };
}

/** Shard n is shard 0, so that schedulers which count from 0 and from 1 both cover everything once. */
export function parseShard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (!(count >= 1 && index <= count)) throw new InvalidArgumentError('Expected i/n with i at most n, such as 2/8.');
  return { index: (index + count - 1) % count, count };
}
