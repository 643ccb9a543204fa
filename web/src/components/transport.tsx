import { computed } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { formatClock } from '../../../src/labels/numbers.ts';
import { pan, step, togglePlay, zoom } from '../state/navigation.ts';
import { isPlaying, pause, playhead } from '../state/player.ts';
import { pictureKind } from '../state/settings.ts';
import { PICTURE_NAMES } from '../timeline/picture.tsx';
import { Button } from './buttons.tsx';
import { optionsOf } from './select.tsx';

const KEYS: Record<string, (event: KeyboardEvent) => void> = {
  ' ': togglePlay,
  ArrowLeft: ({ shiftKey }) => (shiftKey ? pan(-0.5) : step(-1)),
  ArrowRight: ({ shiftKey }) => (shiftKey ? pan(0.5) : step(1)),
  '+': () => zoom(2),
  '=': () => zoom(2),
  '-': () => zoom(0.5),
};

function onKey(event: KeyboardEvent): void {
  // A control that has the focus keeps its own keys, unless it would only choose what is chosen already.
  const owner =
    event.key === ' ' ? 'input, select, button:not([aria-current=true])' : 'input:not([type=checkbox]), select';
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest(owner)) return;
  if (!KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key](event);
}

const clock = computed(() => formatClock(playhead.value, 1));

export function Transport() {
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => {
      removeEventListener('keydown', onKey);
      pause();
    };
  }, []);
  const [icon, label] = isPlaying.value ? (['pause', 'Pause'] as const) : (['play', 'Play'] as const);
  return (
    <div class="transport">
      <div class="actions">
        <Button icon="previous" label="Previous overlap" onClick={() => step(-1)} />
        <Button icon={icon} label={label} look="primary" onClick={togglePlay} />
        <Button icon="next" label="Next overlap" onClick={() => step(1)} />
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
        <Button icon="minus" label="Zoom out" onClick={() => zoom(0.5)} />
        <Button icon="plus" label="Zoom in" onClick={() => zoom(2)} />
      </div>
    </div>
  );
}
