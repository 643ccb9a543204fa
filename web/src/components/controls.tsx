import type { ChannelMode } from '../../../src/defaults.ts';
import type { MethodName } from '../../../src/detect/methods.ts';
import { Name } from '../../../src/report/name.tsx';
import { bases, channels, chooseMethod, method, needsBases, threshold } from '../state/settings.ts';
import { FileButton } from './buttons.tsx';
import { optionsOf, Select } from './select.tsx';

const METHOD_NAMES: Record<MethodName, string> = {
  neural: 'Neural (best)',
  pyknogram: 'Pyknogram',
  'pyknogram-linear': 'Pyknogram, linear',
  'cnmf-ratio': 'CNMF ratio',
  'cnmf-variance': 'CNMF variance',
  kurtosis: 'Kurtosis',
  flatness: 'Spectral flatness',
  sapvr: 'SAPVR',
};

const CHANNEL_NAMES: Record<ChannelMode, string> = { auto: 'Automatic', mix: 'A mix', separate: 'A talker each' };

export const NEEDS_BASES = 'This method needs enrolled speakers. Choose the bases file that “overtalk enroll” wrote.';

/** `ownThreshold` is the method's, which is known once it has run. */
export function Controls({ ownThreshold, isLive }: { ownThreshold?: number; isLive?: boolean }) {
  const value = threshold.value ?? ownThreshold;
  return (
    <div class="controls">
      <Select label="Method" value={method.value} options={optionsOf(METHOD_NAMES)} onChange={chooseMethod} />
      {needsBases.value && (
        <div class="field">
          <span>Speakers</span>
          <FileButton onFiles={([file]) => (bases.value = file)}>
            <Name text={bases.value?.name ?? 'Choose bases…'} />
          </FileButton>
        </div>
      )}
      {!isLive && (
        <Select
          label="Channels"
          value={channels.value}
          options={optionsOf(CHANNEL_NAMES)}
          onChange={(mode) => (channels.value = mode)}
        />
      )}
      <div class="field threshold">
        <div>
          <label for="threshold">Threshold</label>
          <strong>{value?.toFixed(2)}</strong>
          {threshold.value !== undefined && (
            <button type="button" class="link" onClick={() => (threshold.value = undefined)}>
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
          onInput={({ currentTarget }) => (threshold.value = currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}
