import type { ChannelMode } from '../../../src/defaults.ts';
import { DEFAULT_METHOD, type MethodName } from '../../../src/detect/methods.ts';
import { Name } from '../../../src/report/shared.tsx';
import { bases, channels, method, needsBases, setThreshold, thresholds } from '../state/settings.ts';
import { FileButton } from './buttons.tsx';
import { optionsOf, Select } from './select.tsx';

export const METHOD_NAMES: Record<MethodName, string> = {
  neural: 'Neural',
  pyknogram: 'Pyknogram',
  'pyknogram-linear': 'Pyknogram, linear',
  'cnmf-ratio': 'CNMF ratio',
  'cnmf-variance': 'CNMF variance',
  kurtosis: 'Kurtosis',
  flatness: 'Spectral flatness',
  sapvr: 'SAPVR',
};

const CHANNEL_NAMES: Record<ChannelMode, string> = { auto: 'Automatic', mix: 'A mix', separate: 'One per person' };

export const NEEDS_BASES = 'This method needs enrolled speakers. Choose the bases file that “overtalk enroll” wrote.';

/** `ownThreshold` is the method's, which is known once it has run. */
export function Controls({ ownThreshold, isLive }: { ownThreshold?: number; isLive?: boolean }) {
  const tuned = thresholds.value[method.value];
  const value = tuned ?? ownThreshold;
  return (
    <div class="controls">
      <div class="field threshold">
        <div>
          <label for="threshold">Threshold</label>
          <strong>{value?.toFixed(2)}</strong>
          {tuned !== undefined && (
            <button type="button" class="link" onClick={() => setThreshold(undefined)}>
              Reset
            </button>
          )}
        </div>
        <input
          id="threshold"
          type="range"
          min={0}
          max={1}
          step={0.01}
          value={value ?? 0.5}
          disabled={ownThreshold === undefined}
          onInput={({ currentTarget }) => setThreshold(currentTarget.valueAsNumber)}
        />
      </div>
      <Select
        label="Method"
        value={method.value}
        options={[[DEFAULT_METHOD, METHOD_NAMES[DEFAULT_METHOD]]]}
        groups={{
          'For study: much less accurate': optionsOf(METHOD_NAMES).filter(([name]) => name !== DEFAULT_METHOD),
        }}
        onChange={(name) => (method.value = name)}
      />
      {!isLive && (
        <Select
          label="Channels"
          value={channels.value}
          options={optionsOf(CHANNEL_NAMES)}
          onChange={(mode) => (channels.value = mode)}
        />
      )}
      {needsBases.value && (
        <div class="field">
          <span>Enrolled speakers</span>
          <FileButton onFiles={([file]) => (bases.value = file)}>
            <Name text={bases.value?.name ?? 'Choose bases…'} />
          </FileButton>
        </div>
      )}
    </div>
  );
}

/** Stands beside the figures of a method that is not the default. */
export function StudyNote({ of }: { of: string }) {
  if (of === DEFAULT_METHOD) return null;
  return (
    <p class="notice">
      {METHOD_NAMES[of as MethodName]} is here to study the paper behind Overtalk. It can be far off on real talk.{' '}
      {method.value !== DEFAULT_METHOD && (
        <button type="button" class="link" onClick={() => (method.value = DEFAULT_METHOD)}>
          Back to {METHOD_NAMES[DEFAULT_METHOD]}
        </button>
      )}
    </p>
  );
}
