// A bases file is gzip, whose checksum shows any damage, around a line of JSON and then each voice's arrays:
// W, B and G as little-endian 32-bit floats, and the snippets as bytes.
import * as z from 'zod/mini';
import { InputError } from '../../errors.ts';
import type { StoredFile } from '../../stored-file.ts';
import { parseJson } from '../../stored-file.ts';
import { CNMF_METHODS, type Enrolment, type Voice } from './enrolment.ts';
import { MAX_SNIPPETS, SNIPPET_BYTES } from './snippets.ts';
import { CNMF_BINS } from './spectra.ts';

const FORMAT = 'overtalk-bases';
const VERSION = 1;
/** Every header begins like this. */
const HEADER_START = `{"format":"${FORMAT}"`;
const NEWLINE = 10;

const positive = z.int().check(z.gte(1));
const headerSchema = z.object({
  settings: z.object({ count: positive, span: positive, sparsity: z.number(), iterations: positive }),
  calibrations: z.partialRecord(z.enum(CNMF_METHODS), z.object({ centre: z.number(), spread: z.number() })),
  voices: z.array(z.object({ name: z.string(), frames: positive, files: z.array(z.string()), snippetsSeen: positive })),
});

export async function encodeBases({ settings, calibrations, voices }: Enrolment): Promise<Uint8Array> {
  const header: z.infer<typeof headerSchema> = {
    settings,
    calibrations,
    voices: voices.map(({ name, frames, files, snippets }) => ({
      name,
      frames,
      files: [...files],
      snippetsSeen: snippets.seen,
    })),
  };
  const line = `${JSON.stringify({ format: FORMAT, version: VERSION, bins: CNMF_BINS, ...header })}\n`;
  const arrays = voices.flatMap(({ state, snippets }) => [
    state.bases.values,
    state.correlations,
    state.gram,
    ...snippets.kept,
  ]);
  return transform([line, ...arrays], new CompressionStream('gzip'));
}

export async function decodeBases({ name, bytes }: StoredFile): Promise<Enrolment> {
  const foreign = new InputError(name, 'not a bases file; make one with `overtalk enroll`');
  const damaged = new InputError(name, 'the bases are damaged or cut short; enroll the speakers again');
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) throw foreign;
  const content = await transform([bytes], new DecompressionStream('gzip')).catch(() => Promise.reject(damaged));
  let offset = content.indexOf(NEWLINE) + 1;
  const line = new TextDecoder().decode(content.subarray(0, offset));
  if (!line.startsWith(HEADER_START)) throw foreign;

  const json = parseJson(line) as { version: unknown; bins: unknown } | undefined;
  if (!json) throw damaged;
  if (json.version !== VERSION) {
    throw new InputError(
      name,
      `these bases are of version ${json.version}, and this release reads ${VERSION}; update overtalk`,
    );
  }
  if (json.bins !== CNMF_BINS) {
    throw new InputError(name, `these bases have ${json.bins} frequency bins, and the detector has ${CNMF_BINS}`);
  }
  const header = headerSchema.safeParse(json).data;
  if (!header) throw damaged;

  function take(length: number): Uint8Array {
    offset += length;
    if (offset > content.length) throw damaged;
    return content.slice(offset - length, offset);
  }
  function takeFloats(length: number): Float32Array {
    const values = new Float32Array(take(length * 4).buffer);
    if (!values.every((value) => value >= 0 && value < Infinity)) throw damaged;
    return values;
  }
  const { count, span } = header.settings;
  const voices = header.voices.map(
    ({ snippetsSeen: seen, ...voice }): Voice => ({
      ...voice,
      state: {
        bases: { bins: CNMF_BINS, count, span, values: takeFloats(span * CNMF_BINS * count) },
        correlations: takeFloats(span * CNMF_BINS * count),
        gram: takeFloats((2 * span - 1) * count * count),
      },
      snippets: { seen, kept: Array.from({ length: Math.min(seen, MAX_SNIPPETS) }, () => take(SNIPPET_BYTES)) },
    }),
  );
  if (offset !== content.length) throw damaged;
  return { ...header, voices };
}

async function transform(parts: (string | ArrayBufferView)[], stream: CompressionStream): Promise<Uint8Array> {
  return new Uint8Array(await new Response(new Blob(parts as BlobPart[]).stream().pipeThrough(stream)).arrayBuffer());
}
