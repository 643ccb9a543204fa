import { computed } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { formatClock } from '../../../src/labels/numbers.ts';
import { playhead, step, togglePlay, zoom } from '../state/navigation.ts';
import { isPlaying, pause } from '../state/player.ts';
import { pictureKind } from '../state/settings.ts';
import { PICTURE_NAMES } from '../timeline/picture.tsx';
import { Button } from './buttons.tsx';
import { optionsOf } from './select.tsx';
import { useKeys } from './use-keys.ts';

const clock = computed(() => formatClock(playhead.value, 1));

export function Transport() {
  useKeys();
  useEffect(() => pause, []);
  const [icon, label] = isPlaying.value ? (['pause', 'Pause'] as const) : (['play', 'Play'] as const);
  return (
    <div class="transport">
      <div class="actions player">
        <Button icon="previous" label="Previous overlap" title="Previous overlap (←)" onClick={() => step(-1)} />
        <Button icon={icon} label={label} title={`${label} (Space)`} look="primary" onClick={togglePlay} />
        <Button icon="next" label="Next overlap" title="Next overlap (→)" onClick={() => step(1)} />
        <span class="clock" role="timer">
          {clock}
        </span>
      </div>
      <div class="switch">
        {optionsOf(PICTURE_NAMES).map(([kind, name]) => (
          <button
            key={kind}
            type="button"
            aria-pressed={pictureKind.value === kind}
            onClick={() => (pictureKind.value = kind)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="actions">
        <Button icon="minus" label="Zoom out" title="Zoom out (−)" onClick={() => zoom(0.5)} />
        <Button icon="plus" label="Zoom in" title="Zoom in (+)" onClick={() => zoom(2)} />
      </div>
    </div>
  );
}
