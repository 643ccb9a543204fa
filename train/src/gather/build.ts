import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Output } from './plan.ts';
import { prepare } from './prepare.ts';
import type { FileTree } from './source.ts';
import { decodeAll, encodeAll } from './transcode.ts';

const CLIPS_PER_BATCH = 60;
/** Trimming leaves a sentence at least about this long, which bounds how many clips an output can need. */
const MIN_CLIP_SECONDS = { speech: 2.5, other: 0.3 };

export interface Destination {
  folder: string;
  /** On the same disk as `folder`, so that files arrive whole, by renaming. */
  scratch: string;
}

export function copyOutputs(outputs: Output[], tree: FileTree, { folder, scratch }: Destination): void {
  for (const { path, clips } of missing(outputs, folder)) {
    writeFileSync(join(scratch, 'copy'), Buffer.concat(tree.read(clips)));
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    renameSync(join(scratch, 'copy'), join(folder, path));
  }
}

export function convertOutputs(outputs: Output[], tree: FileTree, { folder, scratch }: Destination): void {
  for (const batch of batches(missing(outputs, folder).map(dropSpareClips))) {
    const longest = Math.max(...batch.map(({ maxSeconds }) => maxSeconds));
    const decoded = decodeAll(tree.read(batch.flatMap(({ clips }) => clips)), longest, scratch);
    const files = batch.map(({ path, kind, clips, maxSeconds }) => ({
      path: join(folder, path),
      samples: prepare(kind, decoded.splice(0, clips.length), maxSeconds),
    }));
    encodeAll(
      files.filter(({ samples }) => samples.length > 0),
      scratch,
    );
  }
}

function missing(outputs: Output[], folder: string): Output[] {
  return outputs.filter(({ path }) => !existsSync(join(folder, path)));
}

function dropSpareClips(output: Output): Output {
  const needed = output.maxSeconds / MIN_CLIP_SECONDS[output.kind === 'speech' ? 'speech' : 'other'];
  return { ...output, clips: output.clips.slice(0, Math.ceil(needed)) };
}

/** Groups outputs for one ffmpeg call each. A batch shares one length limit, because the decoder applies it. */
function* batches(outputs: Output[]): Generator<Output[]> {
  let batch: Output[] = [];
  let clips = 0;
  for (const output of outputs) {
    if (clips >= CLIPS_PER_BATCH || (batch[0] && batch[0].maxSeconds !== output.maxSeconds)) {
      yield batch;
      batch = [];
      clips = 0;
    }
    batch.push(output);
    clips += output.clips.length;
  }
  if (batch.length > 0) yield batch;
}
