import { messageOf } from '../../../src/errors.ts';
import type { FormatOptions } from '../../../src/labels/format.ts';
import { recordingIds, someNames, stemOf } from '../../../src/labels/names.ts';
import { FORMATS, type FormatName } from '../../../src/labels/registry.ts';
import { forExcel } from '../../../src/report/wording.ts';
import type { FailedRecording, OverlapResult } from '../../../src/timeline/types.ts';
import { Engine } from '../worker/engine.ts';
import { grouping } from './manifests.ts';
import { dismiss, tell } from './notices.ts';
import type { Recording } from './recording.ts';
import { recordings } from './recordings.ts';
import { settleThresholds } from './settings.ts';

/** Long enough for any browser to have begun the download. */
const KEEP_MILLISECONDS = 60_000;
/** Editors' markers are CSV too, but their readers do not expect a byte-order mark. */
const SPREADSHEETS: readonly FormatName[] = ['csv', 'summary', 'speakers'];

function save(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}

/** What is said about a download holds until the recordings, their results or their groups change. */
function remark(text: string): void {
  const state = () => [
    grouping.value,
    ...recordings.value.flatMap(({ hearing, labels }) => [hearing.value, labels.value]),
  ];
  const before = state();
  tell('download', text, {
    holds: () => state().length === before.length && state().every((now, at) => now === before[at]),
  });
}

function outcomeOf({
  name,
  result,
  status: { value: status },
}: Recording): OverlapResult | FailedRecording | undefined {
  return result.value ?? (status.state === 'failed' ? { file: name, error: status.error } : undefined);
}

export const needsSpeakers = (name: FormatName, { regions }: FormatOptions): boolean =>
  FORMATS[name].needsSpeakers || regions === 'speakers';

/** What `overtalk detect --format` writes for these recordings. Any that it lacks are named, in it or on the page. */
export function downloadResults(some: readonly Recording[], name: FormatName, options: FormatOptions): void {
  dismiss('download');
  settleThresholds();
  const format = FORMATS[name];
  const ids = recordingIds(some.map((recording) => recording.name));
  const parts = some.map((recording, index) => {
    const outcome = outcomeOf(recording) ?? { file: recording.name, error: 'it was cancelled' };
    if ('error' in outcome) return format.writeFailure?.(outcome);
    if (outcome.turns || !needsSpeakers(name, options)) return format.write(outcome, { ...options, id: ids[index] });
    return format.writeFailure?.({ file: outcome.file, error: 'its speakers have not been found' });
  });
  const missing = some.filter((_, index) => parts[index] === undefined).map((recording) => recording.name);
  if (missing.length > 0) remark(`Left out, for want of a result or of speakers: ${someNames(missing)}.`);
  const text = (format.header ?? '') + parts.join('');
  // Never the name of the user's own labels, which a download would then replace or be taken for.
  const contents = format.extension.startsWith(`.${name}.`)
    ? ''
    : `.${name === 'summary' ? name : (options.regions ?? 'overlap')}`;
  const stem = some.length === 1 ? stemOf(some[0].name) : 'recordings';
  save(stem + contents + format.extension, format.mediaType, SPREADSHEETS.includes(name) ? forExcel(text) : text);
}

export async function downloadReport(withClips: boolean): Promise<void> {
  dismiss('download');
  settleThresholds();
  const all = recordings.value;
  const outcomes = all.map((recording) => outcomeOf(recording) ?? { file: recording.name, cancelled: true as const });
  const audio = withClips ? new Map(all.map(({ name, files }) => [name, files])) : undefined;
  const engine = new Engine();
  try {
    const { html, notes } = await engine.run((tasks) => tasks.report(outcomes, grouping.value, audio));
    save('overlap-report.html', 'text/html', html);
    if (notes.length > 0) remark('The report has notes on some recordings or rows, at its top.');
  } catch (error) {
    remark(messageOf(error));
  } finally {
    engine.stop();
  }
}
