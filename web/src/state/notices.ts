import { computed, effect, signal } from '@preact/signals';

const UNDO_MILLISECONDS = 20_000;

/** A topic has one notice at a time. Whatever tries a thing again first takes back what was said about it. */
export type Topic = 'files' | 'microphone' | 'playback' | 'download' | 'undo';

interface Notice {
  readonly text: string;
  /** The notice goes by itself once this is false. It may read signals. */
  holds?(): boolean;
  undo?(): void;
}

const told = signal<Readonly<Partial<Record<Topic, Notice>>>>({});

export const notices = computed(() => Object.entries(told.value) as [Topic, Notice][]);

export function tell(topic: Topic, text: string, more?: Omit<Notice, 'text'>): void {
  told.value = { ...told.peek(), [topic]: { text, ...more } };
}

export function dismiss(topic: Topic): void {
  const { [topic]: gone, ...others } = told.peek();
  if (gone) told.value = others;
}

/** Undoing brings back the offer before it, so that several steps can be undone in turn. */
export function offerUndo(text: string, revert: () => void, holds?: () => boolean): void {
  const earlier = told.peek().undo;
  tell('undo', text, {
    holds,
    undo() {
      dismiss('undo');
      revert();
      if (earlier) tell('undo', earlier.text, earlier);
    },
  });
}

effect(() => {
  for (const [topic, { holds }] of notices.value) if (holds && !holds()) dismiss(topic);
});

const offer = computed(() => told.value.undo);
effect(() => {
  if (!offer.value) return;
  const timer = setTimeout(() => dismiss('undo'), UNDO_MILLISECONDS);
  return () => clearTimeout(timer);
});
