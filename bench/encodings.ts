// The whole `detect` process on long recordings as people have them, beside ffmpeg piped into the peer.
import { buildPeer } from './peer/command.ts';
import { type AudioShape, testAudio } from './support/audio.ts';
import { measureInTurn, overtalk } from './support/measure.ts';
import { modelFlags, settings, wantedEntries } from './support/settings.ts';
import { printTable } from './support/table.ts';

const ENCODINGS: Record<string, Omit<AudioShape, 'seconds'>> = {
  'WAV, 44.1 kHz': { format: 'wav', rate: 44100 },
  'WAV, 48 kHz': { format: 'wav', rate: 48000 },
  'FLAC, 44.1 kHz': { format: 'flac', rate: 44100 },
  'MP3, 44.1 kHz': { format: 'mp3', rate: 44100 },
  'Opus, 48 kHz': { format: 'opus', rate: 48000 },
  'M4A, 44.1 kHz': { format: 'm4a', rate: 44100 },
};

const peer = settings.peer && (await buildPeer(settings.peer));
const rows: string[][] = [];
for (const [name, shape] of wantedEntries(ENCODINGS)) {
  const file = await testAudio({ ...shape, seconds: settings.minutes * 60, channels: 2 });
  const detect = overtalk('detect', file, '--format', 'json', ...modelFlags);
  const onOneThread = [...detect, '--jobs', '1'];
  const pairs = [
    [onOneThread, detect],
    // M4A needs ffmpeg.
    shape.format === 'm4a' ? [] : [onOneThread, detect].map((command) => ['env', 'PATH=', ...command]),
  ];
  const usages = measureInTurn([...pairs.flat(), ...(peer ? [peer.behindFfmpeg(file)] : [])]);
  const theirs = peer ? usages.pop() : undefined;
  const cellOf = (index: number, field: 'cpuSeconds' | 'wallSeconds') => {
    const seconds = usages[index]?.[field];
    if (seconds === undefined) return '';
    return seconds.toFixed(2) + (theirs ? ` (${(theirs[field] / seconds).toFixed(2)}×)` : '');
  };
  const cells = [0, 2].flatMap((first) => [cellOf(first, 'cpuSeconds'), cellOf(first + 1, 'wallSeconds')]);
  rows.push([name, ...cells, usages[1].peakMegabytes.toFixed(0)]);
}

printTable(
  `${settings.minutes} minutes of stereo: CPU seconds with --jobs 1, wall seconds on all cores, and the lead over the peer`,
  ['Encoding', 'CPU s', 'Wall s', 'CPU s, no ffmpeg', 'Wall s, no ffmpeg', 'Peak MB'],
  rows,
);
