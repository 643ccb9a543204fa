import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ByteReader, streamSource } from '../byte-reader.ts';
import { openWav } from '../formats/wav.ts';
import { AudioFault, type Track } from '../track.ts';

export async function openWithFfmpeg(reader: ByteReader): Promise<Track> {
  const { path } = reader.source;
  const input = [
    '-format_whitelist',
    'flac,mp3,ogg,mov,matroska,aiff,wav',
    '-i',
    path ? `file:${resolve(path)}` : 'pipe:0',
  ];
  const child = spawn('ffmpeg', ['-v', 'quiet', ...input, '-vn', '-c:a', 'pcm_f32le', '-f', 'wav', 'pipe:1']);
  child.on('error', () => {});
  pipeline(path ? [] : reader.chunks(), child.stdin).catch(() => {});
  const output = new ByteReader(streamSource(child.stdout));
  const track = (await output.peek(1)).length > 0 && (await openWav(output));
  if (!track) throw new AudioFault('not audio in a known format');
  return { ...track, close: () => child.kill('SIGKILL') };
}
