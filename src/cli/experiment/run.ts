import { extname, join } from 'node:path';
import { isFolder } from '../../batch/find/inputs.ts';
import type { SpeakerFolder } from '../../batch/find/speakers.ts';
import { OutputFile } from '../../batch/publish/output-file.ts';
import { InputError } from '../../errors.ts';
import { isCnmfMethod, SPEAKERS_NEEDED } from '../../paper/cnmf/enrolment.ts';
import { type Contender, DEFAULT_DESIGN, type Design } from '../../paper/experiment/design.ts';
import { experimentFigures } from '../../paper/experiment/figures.ts';
import type { ExperimentResult } from '../../paper/experiment/results.ts';
import { runExperiment } from '../../paper/experiment/run.ts';
import { experimentText } from '../../paper/experiment/text.ts';
import { readSpeakers } from '../enroll/run.ts';
import { reportFailedRecording, warn } from '../failure.ts';
import { checkOutputName, openOutput } from '../output.ts';
import { ProgressBar, print } from '../progress.ts';

const RENDERERS = {
  text: experimentText,
  json: (result) => `${JSON.stringify(result)}\n`,
  svg: (result) => experimentFigures(result).sir,
  length: (result) => experimentFigures(result).length,
  det: (result) => experimentFigures(result).det,
} satisfies Record<string, (result: ExperimentResult) => string>;

type Format = 'text' | 'json' | 'svg';
const FORMAT_OF_EXTENSION: Record<string, Format | undefined> = { '.txt': 'text', '.json': 'json', '.svg': 'svg' };

export interface ExperimentFlags extends Omit<Design, 'methods' | 'seconds'> {
  methods?: Contender[];
  format?: Format;
  out?: string;
  model?: string;
  jobs?: number;
  force?: boolean;
}

export async function runExperimentCommand(folder: string, flags: ExperimentFlags): Promise<void> {
  const { format, out, model, jobs, force, methods: asked, ...choices } = flags;
  const speakers = readSpeakers(folder);
  if (speakers.length < 2) throw new InputError(folder, 'the experiment needs at least 2 speakers, and there is 1');
  const methods = (asked ?? DEFAULT_DESIGN.methods).filter((method) => {
    const obstacle = obstacleTo(method, speakers);
    if (obstacle && asked) throw new InputError(folder, obstacle);
    if (obstacle) warn(`${folder}: ${obstacle}, so it is left out`);
    return !obstacle;
  });

  const outputs = out === undefined ? [] : planOutputs(out, format);
  const inputs = speakers.flatMap(({ recordings }) => recordings);
  const request = { command: 'experiment', flags: { model, force }, inputs, knowsFormat: true };
  // Opened first, so that a place that cannot be written is known before the work.
  const files = outputs.map(([path, kind]) => ({ file: openOutput(path, request), render: RENDERERS[kind] }));
  const bar = new ProgressBar('Comparing');
  try {
    const options = {
      model,
      jobs,
      onProgress: (fraction: number) => bar.update(fraction),
      onFailure: reportFailedRecording,
    };
    const result = await runExperiment(speakers, { ...DEFAULT_DESIGN, ...choices, methods }, options);
    for (const { file, render } of files) file.write(render(result));
    OutputFile.commitAll(files.map(({ file }) => file));
    await print(RENDERERS[format ?? 'text'](result));
  } finally {
    bar.clear();
    for (const { file } of files) file.discard();
  }
}

function obstacleTo(method: Contender, speakers: readonly SpeakerFolder[]): string | undefined {
  if (!isCnmfMethod(method)) return undefined;
  if (speakers.length < SPEAKERS_NEEDED[method]) return `${method} needs at least ${SPEAKERS_NEEDED[method]} speakers`;
  const lacking = speakers.find(({ recordings }) => recordings.length < 2);
  return lacking && `${method} needs a recording to learn from and another to try, and ${lacking.name} has only one`;
}

/** A folder gets everything. A file gets the figures beside it. */
function planOutputs(out: string, format: Format | undefined): [path: string, kind: keyof typeof RENDERERS][] {
  const extension = extname(out);
  const byName = FORMAT_OF_EXTENSION[extension.toLowerCase()];
  if (!byName && !isFolder(out)) checkOutputName(out, 'experiment', false);
  const beside = (name: string) => (byName ? `${out.slice(0, -extension.length)}-${name}` : join(out, name));
  const results: [string, Format][] = byName
    ? [[out, format ?? byName]]
    : [
        [beside('results.txt'), 'text'],
        [beside('results.json'), 'json'],
      ];
  if (results[0][1] !== 'svg') results.push([beside('sir.svg'), 'svg']);
  return [...results, [beside('length.svg'), 'length'], [beside('det.svg'), 'det']];
}
