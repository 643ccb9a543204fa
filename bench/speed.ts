// The whole `detect` process on a long 16 kHz WAV, beside the peer.
import { buildPeer } from './peer/command.ts';
import { testAudio } from './support/audio.ts';
import { type Command, measureInTurn, overtalk } from './support/measure.ts';
import { modelFlags, settings } from './support/settings.ts';
import { printTable, USAGE_HEADER, usageCells } from './support/table.ts';

const seconds = settings.minutes * 60;
const file = await testAudio({ seconds });
const detect = (...options: string[]) => overtalk('detect', file, '--format', 'json', ...options);

const contenders = new Map<string, Command>();
for (const model of settings.model ? [modelFlags] : [[], ['--model', 'fast'], ['--speakers', 'auto']]) {
  for (const options of [[...model, '--jobs', '1'], model]) {
    contenders.set(`\`${['detect', ...options].join(' ')}\``, detect(...options));
  }
}
if (settings.peer) contenders.set('Peer, one thread', (await buildPeer(settings.peer)).onWav(file));

const usages = measureInTurn([...contenders.values()]);
const peer = settings.peer ? usages.at(-1) : undefined;
printTable(
  `${settings.minutes} minutes of 16 kHz WAV, whole process`,
  ['Command', ...USAGE_HEADER, ...(peer ? ["× the peer's speed, by CPU"] : [])],
  [...contenders.keys()].map((name, row) => [
    name,
    ...usageCells(usages[row], seconds),
    ...(peer ? [(peer.cpuSeconds / usages[row].cpuSeconds).toFixed(2)] : []),
  ]),
);
