import { recordingIds, stemOf } from '../../../src/labels/names.ts';
import { FORMATS, type FormatName } from '../../../src/labels/registry.ts';
import type { FailedRecording, OverlapResult } from '../../../src/timeline/types.ts';
import { Engine } from '../worker/engine.ts';
import { groupBy, manifest } from './attachments.ts';
import { tell } from './messages.ts';
import type { Recording } from './recordings.ts';
import { settleThreshold } from './settings.ts';

/** Long enough for any browser to have begun the download. */
const KEEP_MILLISECONDS = 60_000;

function save(name: string, type: string, parts: string[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}

/** A recording without a result is named, so that no file passes for more complete than it is. */
function outcomesOf(some: readonly Recording[]): (OverlapResult | FailedRecording)[] {
  settleThreshold();
  return some.map(
    ({ name, result, status: { value: status } }) =>
      result.value ?? { file: name, error: status.state === 'failed' ? status.error : 'it was cancelled' },
  );
}

/** What `overtalk detect --format` writes for these recordings. */
export function downloadResults(some: readonly Recording[], name: FormatName): void {
  const format = FORMATS[name];
  const ids = recordingIds(some.map((recording) => recording.name));
  const parts = outcomesOf(some).map((outcome, index) =>
    'error' in outcome ? (format.writeFailure?.(outcome) ?? '') : format.write(outcome, { id: ids[index] }),
  );
  const missing = format.writeFailure ? [] : some.filter(({ result }) => !result.value);
  if (missing.length > 0)
    tell(`These have no result, and were left out: ${missing.map((each) => each.name).join(', ')}`);
  const stem = some.length === 1 ? stemOf(some[0].name) : 'overlap';
  save(stem + format.extension, format.mediaType, [format.header ?? '', ...parts]);
}

export async function downloadReport(some: readonly Recording[], withClips: boolean): Promise<void> {
  const audio = withClips ? new Map(some.map(({ name, file }) => [name, file])) : undefined;
  const options = manifest.value ? { manifest: manifest.value, groupBy: groupBy.value } : {};
  const engine = new Engine();
  const { html, notes } = await engine
    .run((tasks) => tasks.report(outcomesOf(some), options, audio))
    .finally(() => engine.stop());
  save('overlap-report.html', 'text/html', [html]);
  if (notes.length > 0) tell('Some recordings or rows need a look. The report names them at its top.');
}
