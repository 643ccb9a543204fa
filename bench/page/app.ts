import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

const CLI = resolve(import.meta.dirname, '../../dist/cli.js');

/** Runs the built `overtalk app` until `stop` is called. */
export async function startApp(cli = CLI): Promise<{ url: string; stop(): void }> {
  const app = spawn(process.execPath, [cli, 'app'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [greeting] = await Promise.race([once(app.stdout, 'data'), once(app, 'exit')]);
  const url = String(greeting).match(/http:\S+/)?.[0];
  if (!url) throw new Error('overtalk app did not start');
  return { url, stop: () => void app.kill() };
}
