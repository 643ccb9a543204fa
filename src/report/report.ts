import { DEFAULT_TITLE } from '../defaults.ts';
import { UsageError } from '../errors.ts';
import type { ClipOptions, Clips } from './clips.ts';
import type { Note, Outcome, Study } from './study.ts';

/** CSV with a `file` column, and its path, which errors name and its rows may be relative to. */
interface ManifestText {
  text: string;
  name?: string;
}

/** What `createReport` takes beside the results. */
export interface ReportOptions {
  /** The heading. */
  title?: string;
  /** The table that puts recordings in groups, or several, such as one per folder. */
  manifest?: ManifestText | readonly ManifestText[];
  /** The manifest's column that makes the groups. Needed where it has several beside `file`. */
  groupBy?: string;
  /** Embeds the audio of the most heated moments. Without it the report holds none. */
  clips?: boolean | ClipOptions;
}

/** What `createReport` gives. */
export interface Report {
  /** One page that loads nothing from outside. */
  html: string;
  /** What the page says about its inputs, such as rows of the manifest that have no recording. */
  notes: readonly Note[];
}

/** Compares recordings, and groups of them, from what `detectOverlap` found. */
export async function createReport(
  results: readonly Outcome[],
  { title = DEFAULT_TITLE, manifest, groupBy, clips: clipOptions }: ReportOptions = {},
): Promise<Report> {
  const texts = [manifest ?? []].flat();
  if (groupBy !== undefined && texts.length === 0) throw new UsageError('grouping needs a manifest');
  // Loaded on first use, so that importing the library does not pay for charts.
  const [{ parseManifest }, { groupFiles }, { studyOf }, { heatedMoments }, { renderDocument }] = await Promise.all([
    import('./manifest.ts'),
    import('./grouping.ts'),
    import('./study.ts'),
    import('./moments.ts'),
    import('./document.tsx'),
  ]);
  const files = results.map(({ file }) => file);
  const manifests = texts.map(({ text, name }) => parseManifest(text, name));
  const study = studyOf(results, texts.length > 0 ? groupFiles(files, manifests, groupBy) : undefined);
  if (study.recordings.length === 0) throw new UsageError('a report needs at least one recording that could be read');
  const moments = heatedMoments(study.total.results);
  const clips = clipOptions
    ? await (await import('./clips.ts')).readClips(moments, clipOptions === true ? {} : clipOptions)
    : undefined;
  const notes = [...study.notes, ...clipNotes(study, clips)];
  return { html: renderDocument({ title, study: { ...study, notes }, moments, clips }), notes };
}

function clipNotes({ recordings }: Study, clips: Clips | undefined): Note[] {
  const items = recordings.flatMap(({ name, result }) =>
    clips?.failures.has(result) ? [`${name}: ${clips.failures.get(result)}`] : [],
  );
  return items.length > 0 ? [{ heading: 'No audio for a clip', items }] : [];
}
