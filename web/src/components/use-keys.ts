import { useEffect } from 'preact/hooks';
import { pan, step, togglePlay, zoom } from '../state/navigation.ts';

const KEYS: Record<string, (event: KeyboardEvent) => void> = {
  ' ': ({ repeat }) => repeat || togglePlay(),
  ArrowLeft: ({ shiftKey }) => (shiftKey ? pan(-0.5) : step(-1)),
  ArrowRight: ({ shiftKey }) => (shiftKey ? pan(0.5) : step(1)),
  '+': () => zoom(2),
  '=': () => zoom(2),
  '-': () => zoom(0.5),
};

/**
 * The keys for listening. A text field keeps all its keys. Another control keeps its own only when it was reached
 * with Tab: a click leaves the focus on it too, though the user has moved on.
 */
export function useKeys(): void {
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let isTabbed = false;
    const onKey = (event: KeyboardEvent) => {
      const isOn = (selector: string) => (event.target as Element).matches(selector);
      if (event.key === 'Tab') isTabbed = true;
      if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey || isOn('[type=text]')) return;
      if (isTabbed && isOn(event.key === ' ' ? 'button, select, [type=checkbox]' : 'select, [type=range]')) return;
      isTabbed = false;
      event.preventDefault();
      KEYS[event.key](event);
    };
    addEventListener('keydown', onKey, { signal });
    addEventListener('pointerdown', () => (isTabbed = false), { signal });
    return () => listening.abort();
  }, []);
}
