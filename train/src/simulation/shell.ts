import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

let shell: { write(line: string): void; statuses: AsyncIterator<string> } | undefined;

/**
 * Runs a command line in one shell that stays open. Forking a process that holds the corpus for each command would take
 * longer than the commands do.
 */
export async function runInShell(command: string): Promise<void> {
  if (!shell) {
    const child = spawn('sh', { stdio: ['pipe', 'pipe', 'inherit'] });
    const statuses = createInterface(child.stdout)[Symbol.asyncIterator]();
    shell = { write: (line) => void child.stdin.write(line), statuses };
  }
  shell.write(`{ ${command}; } </dev/null >&2; echo $?\n`);
  if ((await shell.statuses.next()).value !== '0') throw new Error(`this command failed: ${command}`);
}
