import { extname } from 'node:path';
import { encodePcm, wavHeader } from '../../audio/wav-writer.ts';
import { refuseToOverwrite } from '../../batch/publish/guard.ts';
import { OutputFile } from '../../batch/publish/output-file.ts';
import { UsageError } from '../../errors.ts';
import { recordingIds, stemOf } from '../../labels/names.ts';
import { writeRttm } from '../../labels/rttm.ts';
import { mixRecordings } from './mix.ts';

const ENCODING = 's16le';

/** Writes the mixture as WAV, and who speaks when as an RTTM file of the same name. */
export async function writeMixture(
  paths: readonly [string, string],
  { sir, out, force }: { sir: number; out: string; force?: boolean },
): Promise<void> {
  if (extname(out).toLowerCase() !== '.wav') throw new UsageError(`${out}: the mixture's name must end in .wav`);
  const outputs = [out, out.replace(/wav$/i, 'rttm')];
  // Replacing an input's own labels would lose them.
  refuseToOverwrite(outputs, [...paths, ...paths.map((path) => path.replace(/\.\w+$/, '.rttm'))]);
  const [first, second] = recordingIds(paths);
  const names = [first, second === first ? `${second}-2` : second] as const;
  const { sampleRate, length, turns, blocks } = await mixRecordings(...paths, { sir, names });

  const [audio, labels] = outputs.map((path) => new OutputFile(path, { author: 'mix', force, mayBeEqual: true }));
  try {
    audio.write(wavHeader({ sampleRate, channelCount: 1, encoding: ENCODING }, length));
    for await (const block of blocks()) audio.write(encodePcm([block], ENCODING));
    labels.write(writeRttm(stemOf(out), turns));
    OutputFile.commitAll([audio, labels]);
  } finally {
    audio.discard();
    labels.discard();
  }
}
