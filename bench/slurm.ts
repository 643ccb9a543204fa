// The manual's Slurm recipe on a real one-node cluster, with one task killed and requeued. It needs root and slurm-wlm.
import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { testAudio } from './support/audio.ts';
import { outputOf, overtalk } from './support/measure.ts';
import { printTable } from './support/table.ts';

const SHARDS = 3;
const RECORDINGS = 90;
const PATIENCE_MILLISECONDS = 180_000;

if (process.getuid?.() !== 0 || spawnSync('slurmctld', ['-V']).error) {
  console.log("Skipped: this benchmark needs root, and Debian's slurm-wlm.\n");
  process.exit();
}

// The cluster asks for no credentials, so it gets a network of its own that has nothing but loopback.
if (!process.env.OVERTALK_ON_LOOPBACK) {
  const env = { ...process.env, OVERTALK_ON_LOOPBACK: '1' };
  const itself = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  process.exit(spawnSync('unshare', ['--net', ...itself], { env, stdio: 'inherit' }).status ?? 1);
}

const folder = mkdtempSync(join(tmpdir(), 'overtalk-'));
const at = (name: string) => join(folder, name);
const env = { ...process.env, SLURM_CONF: at('slurm.conf'), PATH: at('bin') + delimiter + process.env.PATH };
const shell = (command: string) => execFileSync('sh', ['-c', command], { cwd: folder, env, encoding: 'utf8' }).trim();
const linesOf = (name: string) => (existsSync(at(name)) ? readFileSync(at(name), 'utf8').trimEnd().split('\n') : []);

async function until(what: string, isSo: () => boolean, pause = 500): Promise<void> {
  for (const began = Date.now(); !isSo(); await sleep(pause)) {
    if (Date.now() - began > PATIENCE_MILLISECONDS)
      throw new Error(`gave up waiting until ${what}:\n${shell('tail *.log')}`);
  }
}

function startCluster(): ChildProcess[] {
  // With 127.0.0.1 alone, the C library holds that there is no IPv4, and Slurm cannot look up its own address.
  shell('ip link set lo up && ip address add 127.0.0.2/8 dev lo');
  const node = hostname().split('.')[0];
  const settings = [
    'ClusterName=bench',
    `SlurmctldHost=${node}(127.0.0.1)`,
    'AuthType=auth/none',
    'CredType=cred/none',
    // A requeued task waits this long.
    'AuthInfo=cred_expire=10',
    'ProctrackType=proctrack/linuxproc',
    'SlurmdParameters=config_overrides',
    'MailProg=/bin/true',
    `StateSaveLocation=${at('state')}`,
    `SlurmdSpoolDir=${at('spool')}`,
    ...['Slurmctld', 'Slurmd'].flatMap((name) => [`${name}PidFile=${at(name)}.pid`, `${name}LogFile=${at(name)}.log`]),
    `NodeName=${node} NodeAddr=127.0.0.1 CPUs=4`,
    `PartitionName=all Nodes=${node} Default=YES`,
  ];
  writeFileSync(at('slurm.conf'), `${settings.join('\n')}\n`);
  return ['slurmctld', 'slurmd'].map((daemon) => spawn(daemon, ['-D'], { env, stdio: 'ignore' }));
}

for (const name of ['bin', 'corpus', 'state', 'spool']) mkdirSync(at(name));
symlinkSync(overtalk()[1], at('bin/overtalk'));
for (let index = 0; index < RECORDINGS; index++) {
  symlinkSync(await testAudio({ seconds: 10 + (index % 4) }), at(`corpus/${index}.wav`));
}
const manual = readFileSync(resolve(import.meta.dirname, '../docs/detecting.md'), 'utf8');
const recipe = (/^sbatch [^`]+/m.exec(manual)?.[0] ?? '')
  .replaceAll('50', String(SHARDS))
  .replace('/data/corpus', at('corpus'));

const daemons = startCluster();
try {
  await until('the node is idle', () => shell('sinfo --noheader --format %t 2>&1 || true') === 'idle');
  const job = /\d+$/.exec(shell(recipe))?.[0];
  await until('task 2 is under way', () => linesOf('shards/2.jsonl.journal').length > 3, 10);
  shell(`scancel --signal KILL --full ${job}_2`);
  await until('task 2 is dead', () => !shell('squeue --noheader --array --format %i').includes(`${job}_2`));
  if (existsSync(at('shards/2.jsonl'))) throw new Error('task 2 ended before it was killed');
  shell(`scontrol requeue ${job}_2`);
  await until('every task has ended', () => shell('squeue --noheader') === '');

  const joined = readdirSync(at('shards')).flatMap((name) => linesOf(`shards/${name}`));
  const single = outputOf(overtalk('detect', at('corpus'), '--format', 'json'))
    .trimEnd()
    .split('\n');
  const isEqual = joined.toSorted().join() === single.toSorted().join();
  const resumed = /resuming: (\d+ of \d+)/.exec(linesOf(`slurm-${job}_2.out`).join())?.[1];
  printTable(
    `The recipe on ${shell('sinfo --version')}`,
    ['Tasks', 'Results', 'Reused after the kill', "Equal to one run's"],
    [[String(SHARDS), String(joined.length), resumed ?? 'none', isEqual ? 'yes' : 'no']],
  );
  if (!isEqual || !resumed) process.exitCode = 1;
} finally {
  spawnSync('scancel', ['--partition', 'all'], { env });
  await Promise.all(daemons.map((daemon) => daemon.kill() && once(daemon, 'exit')));
  rmSync(folder, { recursive: true, force: true });
}
