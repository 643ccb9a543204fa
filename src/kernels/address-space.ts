// Node only. V8 reserves 10 GB of address space for each WebAssembly memory, so that the processor checks its bounds.
// Clusters limit a job's address space (`ulimit -v`) to less than that, or to a few times as much.
import { existsSync, readFileSync } from 'node:fs';

const LIMITS = '/proc/self/limits';
const NO_RESERVE = '--disable-wasm-trap-handler';
const WASM_PAGE_BYTES = 2 ** 16;
/** A thread gets this much of the limit, and each of its half a dozen memories this share of the limit. */
const THREAD_BYTES = 2 ** 30;
const MEMORY_SHARE = 1 / 128;

const numberIn = (path: string, pattern: RegExp) => Number(pattern.exec(readFileSync(path, 'utf8'))?.[1] ?? Infinity);

/** In bytes. Only Linux enforces it. */
const limit = existsSync(LIMITS) ? numberIn(LIMITS, /^Max address space +(\d+)/m) : Infinity;

/** How many threads fit under the limit. */
export const maxThreads = Math.max(1, Math.floor(limit / THREAD_BYTES));

/**
 * Under a limit, runs this program again with V8 checking bounds itself, which can only be chosen at the start.
 * It then ends as that run does, and never resolves.
 */
export async function restartIfLimited(): Promise<void> {
  if (limit === Infinity || process.execArgv.includes(NO_RESERVE)) return;
  // Node has the flag from 20.15.
  if (!process.allowedNodeEnvironmentFlags.has(NO_RESERVE)) return;
  const pages = Math.floor(Math.min(2 ** 32, Math.max(2 ** 25, limit * MEMORY_SHARE)) / WASM_PAGE_BYTES);
  const flags = [...process.execArgv, NO_RESERVE, `--wasm-max-mem-pages=${pages}`, '--expose-gc'];
  const { spawn } = await import('node:child_process');
  // glibc would reserve 64 MB more for each thread.
  const env = { MALLOC_ARENA_MAX: '2', ...process.env };
  const child = spawn(process.execPath, [...flags, ...process.argv.slice(1)], { stdio: 'inherit', env });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, () => child.kill(signal));
  await new Promise(() =>
    child.on('exit', (status, signal) => {
      for (const each of signals) process.removeAllListeners(each);
      if (signal) process.kill(process.pid, signal);
      process.exit(status ?? 1);
    }),
  );
}

/** Spent memories hold address space until they are collected, which V8 does not hurry, since they hold little else. */
export function collectIfCrowded(): void {
  if (limit < Infinity && 1024 * numberIn('/proc/self/status', /^VmSize:\s+(\d+)/m) > limit / 2) globalThis.gc?.();
}
