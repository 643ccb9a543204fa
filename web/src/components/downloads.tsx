import { useState } from 'preact/hooks';
import { FORMAT_NAMES, FORMATS, type FormatName } from '../../../src/labels/registry.ts';
import { Name } from '../../../src/report/name.tsx';
import { attachManifest, groupBy, manifest } from '../state/attachments.ts';
import { downloadReport, downloadResults } from '../state/downloads.ts';
import { tellError } from '../state/messages.ts';
import { type Recording, recordings } from '../state/recordings.ts';
import { Button, FileButton } from './buttons.tsx';
import { Select } from './select.tsx';

const FORMAT_OPTIONS = FORMAT_NAMES.map((name) => [name, FORMATS[name].title] as const);

export function Downloads({ recording }: { recording: Recording }) {
  const [format, setFormat] = useState<FormatName>('csv');
  const all = recordings.value;
  const isComplete = all.every((each) => !each.isPending) && all.some((each) => each.hearing.value);
  return (
    <div class="downloads">
      <section class="card" aria-label="Export">
        <h2>Export</h2>
        <Select label="Format" value={format} options={FORMAT_OPTIONS} onChange={setFormat} />
        <div class="actions">
          <Button
            icon="download"
            disabled={!recording.hearing.value}
            onClick={() => downloadResults([recording], format)}
          >
            Download
          </Button>
          {all.length > 1 && FORMATS[format].shareable && (
            <Button disabled={!isComplete} onClick={() => downloadResults(all, format)}>
              All in one
            </Button>
          )}
        </div>
      </section>
      <ReportCard isComplete={isComplete} />
    </div>
  );
}

function ReportCard({ isComplete }: { isComplete: boolean }) {
  const [withClips, setWithClips] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const download = async () => {
    if (isBusy) return;
    setBusy(true);
    await downloadReport(recordings.value, withClips).catch(tellError);
    setBusy(false);
  };
  return (
    <section class="card" aria-label="Report">
      <h2>Report</h2>
      <p class="lead">One HTML file that compares the recordings.</p>
      {manifest.value ? (
        <>
          <div class="attached">
            <Name text={manifest.value.name} />
            <Button
              icon="close"
              label="Remove the manifest"
              look="quiet"
              onClick={() => (manifest.value = undefined)}
            />
          </div>
          <Select
            label="Group by"
            value={groupBy.value}
            options={manifest.value.columns.map((column) => [column, column])}
            onChange={(column) => (groupBy.value = column)}
          />
        </>
      ) : (
        <FileButton icon="plus" look="quiet" onFiles={([file]) => attachManifest(file).catch(tellError)}>
          Groups from a CSV
        </FileButton>
      )}
      <label class="check">
        <input
          type="checkbox"
          checked={withClips}
          onChange={({ currentTarget }) => setWithClips(currentTarget.checked)}
        />
        Include audio clips
      </label>
      <Button icon="download" disabled={!isComplete} aria-busy={isBusy} onClick={download}>
        {isBusy ? 'Writing…' : 'Download report'}
      </Button>
    </section>
  );
}
