import { useState } from 'preact/hooks';
import type { RegionChoice } from '../../../src/labels/format.ts';
import { FORMAT_NAMES, FORMATS, type FormatName } from '../../../src/labels/registry.ts';
import { downloadReport, downloadResults, needsSpeakers } from '../state/downloads.ts';
import type { Recording } from '../state/recording.ts';
import { recordings } from '../state/recordings.ts';
import { Button } from './buttons.tsx';
import { optionsOf, Select } from './select.tsx';
import { Manifests } from './side-files.tsx';

const FORMAT_OPTIONS = FORMAT_NAMES.map((name) => [name, FORMATS[name].title] as const);

const REGION_NAMES: Record<RegionChoice, string> = {
  overlap: 'Overlaps',
  clean: 'Clean speech',
  both: 'Overlaps and clean speech',
  speakers: 'Who speaks when',
};
const WITHOUT_REGIONS: readonly FormatName[] = ['json', 'summary', 'speakers'];
const WITH_TIERS: readonly FormatName[] = ['textgrid', 'elan'];
const WITH_FRAMES: readonly FormatName[] = ['resolve', 'premiere'];
const FRAME_RATES = ['23.976', '24', '25', '29.97', '29.97df', '30', '48', '50', '59.94', '59.94df', '60'].map(
  (rate) => [rate, rate.replace('df', ', drop-frame')] as const,
);

export function Downloads({ recording }: { recording: Recording }) {
  const all = recordings.value;
  const isComplete = all.every((each) => !each.isPending.value) && all.some((each) => each.hearing.value);
  return (
    <>
      <ExportCard recording={recording} isComplete={isComplete} />
      <ReportCard isComplete={isComplete} />
    </>
  );
}

function ExportCard({ recording, isComplete }: { recording: Recording; isComplete: boolean }) {
  const [format, setFormat] = useState<FormatName>('csv');
  const [picked, setRegions] = useState<RegionChoice>();
  const [frameRate, setFrameRate] = useState('24');
  const [hasRegions, hasFrames] = [!WITHOUT_REGIONS.includes(format), WITH_FRAMES.includes(format)];
  const options = { regions: hasRegions ? picked : undefined, frameRate: hasFrames ? frameRate : undefined };
  const [all, result] = [recordings.value, recording.result.value];
  const lacksSpeakers = result && !result.turns && needsSpeakers(format, options);
  return (
    <section class="card" aria-label="Export">
      <h2>Export</h2>
      <Select label="Format" isBare value={format} options={FORMAT_OPTIONS} onChange={setFormat} />
      {hasRegions && (
        <Select
          label="Contents"
          isBare
          value={picked ?? (WITH_TIERS.includes(format) ? 'both' : 'overlap')}
          options={optionsOf(REGION_NAMES)}
          onChange={setRegions}
        />
      )}
      {hasFrames && (
        <Select label="Frames per second" value={frameRate} options={FRAME_RATES} onChange={setFrameRate} />
      )}
      {lacksSpeakers && <p class="lead">Find the speakers first.</p>}
      <div class="actions">
        <Button
          icon="download"
          disabled={!result || recording.isPending.value || lacksSpeakers}
          onClick={() => downloadResults([recording], format, options)}
        >
          Download
        </Button>
        {all.length > 1 && FORMATS[format].shareable && (
          <Button disabled={!isComplete} onClick={() => downloadResults(all, format, options)}>
            All in one
          </Button>
        )}
      </div>
    </section>
  );
}

function ReportCard({ isComplete }: { isComplete: boolean }) {
  const [withClips, setWithClips] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const download = async () => {
    if (isBusy) return;
    setBusy(true);
    await downloadReport(withClips);
    setBusy(false);
  };
  return (
    <section class="card" aria-label="Report">
      <h2>Report</h2>
      <Manifests />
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
