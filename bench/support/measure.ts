import { execFileSync, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { settings } from './settings.ts';

/** A program and its arguments. */
export type Command = readonly string[];

export interface Usage {
  /** User and system time, of all threads and child processes. */
  cpuSeconds: number;
  wallSeconds: number;
  /** The peak resident memory of the largest process. */
  peakMegabytes: number;
}

export interface MeasureOptions {
  runs?: number;
  /** Called before each run, untimed: to remove the last run's output, say. */
  prepare?(): void;
}

/** The built command. */
export const overtalk = (...args: string[]): Command => [
  process.execPath,
  resolve(import.meta.dirname, '../../dist/cli.js'),
  ...args,
];

/** Runs a command untimed, and gives its standard output. */
export const outputOf = ([program, ...args]: Command): string => execFileSync(program, args, { encoding: 'utf8' });

/** One command's output as the next one's input. */
export function pipe(...commands: Command[]): Command {
  const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
  return ['bash', '-o', 'pipefail', '-c', commands.map((command) => command.map(quote).join(' ')).join(' | ')];
}

/** The whole process's cost, by GNU time: the median of several runs. Its standard output is discarded. */
export function measure(command: Command, options?: MeasureOptions): Usage {
  return measureInTurn([command], options)[0];
}

/** Like `measure`, but the commands take turns, so that a change in the machine's load falls on all alike. */
export function measureInTurn(commands: readonly Command[], options: MeasureOptions = {}): Usage[] {
  const rounds = Array.from({ length: options.runs ?? settings.runs }, () =>
    commands.map((command) => {
      options.prepare?.();
      return measureOnce(command);
    }),
  );
  return commands.map((_, index) => {
    const medianOf = (field: keyof Usage) => median(rounds.map((round) => round[index][field]));
    return {
      cpuSeconds: medianOf('cpuSeconds'),
      wallSeconds: medianOf('wallSeconds'),
      peakMegabytes: medianOf('peakMegabytes'),
    };
  });
}

function measureOnce(command: Command): Usage {
  const started = performance.now();
  const run = spawnSync('/usr/bin/time', ['--format', '\n%U %S %M', ...command], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const wallSeconds = (performance.now() - started) / 1000;
  if (run.error) throw run.error;
  if (run.status !== 0) throw new Error(`${command.join(' ')} failed:\n${run.stderr}`);
  const [user, system, kibibytes] = run.stderr.trim().split(/\s/).slice(-3).map(Number);
  return { cpuSeconds: user + system, wallSeconds, peakMegabytes: (kibibytes * 1024) / 1e6 };
}

/** The CPU seconds that this process spends on a piece of work: the median of several runs. */
export async function cpuSecondsOf(work: () => unknown, runs = settings.runs): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1e6);
  }
  return median(times);
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];
