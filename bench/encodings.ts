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
  const [ours, theirs] = measureInTurn(peer ? [detect, peer.behindFfmpeg(file)] : [detect]);
  const times = theirs
    ? [theirs.wallSeconds, theirs.cpuSeconds, theirs.wallSeconds / ours.wallSeconds].map((value) => value.toFixed(2))
    : [];
  rows.push([name, ours.wallSeconds.toFixed(2), ours.cpuSeconds.toFixed(2), ours.peakMegabytes.toFixed(0), ...times]);
}

printTable(
  `${settings.minutes} minutes of stereo, whole process, all cores`,
  [
    'Encoding',
    'Wall s',
    'CPU s',
    'Peak MB',
    ...(peer ? ['Peer wall s', 'Peer CPU s', "× the peer's speed, by wall"] : []),
  ],
  rows,
);
