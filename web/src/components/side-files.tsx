// The files beside the recordings: labels and manifests.
import { groupByKey } from '../../../src/groups.ts';
import { Name } from '../../../src/report/shared.tsx';
import { takeFiles, takeLabelsFor } from '../state/intake.ts';
import { attach, detach, removeStrays, strays } from '../state/labels.ts';
import { groupBy, groupChoices, manifests, pickedColumn, removeManifest, statusOf } from '../state/manifests.ts';
import { type Recording, selected } from '../state/recording.ts';
import { FileButton, RemoveButton } from './buttons.tsx';
import { Select } from './select.tsx';

function SideFile(props: { path: string; status: string; isAmiss?: boolean; onRemove(): void }) {
  return (
    <div class={props.isAmiss ? 'side-file amiss' : 'side-file'}>
      <Name text={props.path} />
      <RemoveButton name={props.path} onRemove={props.onRemove} />
      <small>{props.status}</small>
    </div>
  );
}

export function OwnLabels({ recording }: { recording: Recording }) {
  const labels = recording.labels.value;
  return (
    <>
      {labels && <SideFile path={labels.path} status="Says who speaks when" onRemove={() => detach(recording)} />}
      <FileButton icon="plus" look="quiet" onFiles={([file]) => takeLabelsFor(recording, file)}>
        {labels ? 'Replace the labels' : 'Speakers from a label file'}
      </FileButton>
    </>
  );
}

export function StrayLabels() {
  const files = groupByKey(strays.value.map((labels) => [labels.path, labels]));
  const recording = selected.value;
  if (files.size === 0) return null;
  return (
    <section class="card strays" aria-label="Unused labels">
      <h2>Unused labels</h2>
      {[...files].map(([path, [first, ...others]]) => (
        <div key={path}>
          <SideFile
            path={path}
            status={
              others.length > 0
                ? `“${first.id}” and ${others.length} more match no recording, or several`
                : `“${first.id}” matches no recording, or several`
            }
            isAmiss
            onRemove={() => removeStrays(path)}
          />
          {recording && others.length === 0 && (
            <button type="button" class="link" onClick={() => attach([[recording, first]])}>
              Use for the recording in view
            </button>
          )}
        </div>
      ))}
    </section>
  );
}

export function Manifests() {
  return (
    <>
      {manifests.value.map((manifest) => (
        <SideFile
          key={manifest.name}
          path={manifest.name}
          {...statusOf(manifest)}
          onRemove={() => removeManifest(manifest)}
        />
      ))}
      {groupChoices.value.length > 0 && (
        <Select
          label="Group by"
          value={groupBy.value}
          options={[...groupChoices.value.map((column) => [column, column] as const), ['', 'No groups']]}
          onChange={(column) => (pickedColumn.value = column)}
        />
      )}
      <FileButton icon="plus" look="quiet" multiple onFiles={takeFiles}>
        Groups from a CSV
      </FileButton>
    </>
  );
}
