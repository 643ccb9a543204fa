// Where the user is in the recording in view: the stretch on screen, the overlap in hand and the playhead.
import { computed, effect, signal, untracked } from '@preact/signals';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { Span } from '../../../src/timeline/types.ts';
import { isPlaying, pause, play, playhead } from './player.ts';
import { selected } from './recordings.ts';

const FIRST_VIEW_SECONDS = 60;
const MIN_VIEW_SECONDS = 2;
/** Heard before and after an overlap, which alone is often too short to follow. */
const CONTEXT_SECONDS = 0.75;

const duration = computed(() => selected.value?.hearing.value?.analysis.duration ?? 0);
const segments = computed(() => selected.value?.result.value?.segments ?? []);

const wanted = signal({ start: 0, length: FIRST_VIEW_SECONDS });
/** Kept as a time, so that it outlasts a change of threshold. */
const chosen = signal<Span>();

export const view = computed((): Span => {
  const length = Math.min(wanted.value.length, duration.value) || MIN_VIEW_SECONDS;
  const start = Math.max(0, Math.min(wanted.value.start, duration.value - length));
  return { start, end: start + length };
});

/** The index of the overlap in hand, or −1. */
export const current = computed(() => {
  const span = chosen.value;
  return span ? segments.value.findIndex(({ start, end }) => start < span.end && end > span.start) : -1;
});

effect(() => {
  void selected.value;
  untracked(pause);
  playhead.value = 0;
  chosen.value = undefined;
  wanted.value = { start: 0, length: FIRST_VIEW_SECONDS };
});

// The view turns a page when the playhead runs off its end, but not when the user has looked elsewhere.
let lastPlayed = 0;
effect(() => {
  const [time, { end }] = [playhead.value, view.peek()];
  if (isPlaying.peek() && lastPlayed <= end && time > end) untracked(() => moveView(time));
  lastPlayed = time;
});

export function moveView(start: number): void {
  wanted.value = { start, length: lengthOf(view.value) };
}

export const centreView = (time: number): void => moveView(time - lengthOf(view.value) / 2);

/** By a share of the view's length. */
export const pan = (share: number): void => moveView(view.value.start + share * lengthOf(view.value));

/** Keeps `anchor` where it is on screen: by default the playhead, if that is in view. */
export function zoom(factor: number, anchor?: number): void {
  const { start, end } = view.value;
  const fixed = anchor ?? (playhead.value >= start && playhead.value <= end ? playhead.value : (start + end) / 2);
  const length = Math.min(duration.value, Math.max(MIN_VIEW_SECONDS, (end - start) / factor));
  wanted.value = { start: fixed - ((fixed - start) * length) / (end - start), length };
}

export function playSegment(index: number): void {
  const segment = segments.value[index];
  if (!segment || !selected.value) return;
  const start = Math.max(0, segment.start - CONTEXT_SECONDS);
  const end = Math.min(duration.value, segment.end + CONTEXT_SECONDS);
  chosen.value = segment;
  play(selected.value.file, { start, end });
  if (start < view.value.start || end > view.value.end) {
    moveView(Math.min(start, (start + end - lengthOf(view.value)) / 2));
  }
}

/** To the next or the previous overlap, from the one in hand or else from the playhead. */
export function step(direction: 1 | -1): void {
  if (current.value >= 0) playSegment(current.value + direction);
  else if (direction > 0) playSegment(segments.value.findIndex(({ end }) => end > playhead.value));
  else playSegment(segments.value.findLastIndex(({ start }) => start < playhead.value));
}

/** Plays the overlap within `reach` seconds of `time`, or else moves the playhead there. */
export function pointAt(time: number, reach: number): void {
  const within = (margin: number) =>
    segments.value.findIndex(({ start, end }) => time >= start - margin && time <= end + margin);
  const index = within(0) >= 0 ? within(0) : within(reach);
  if (index >= 0) playSegment(index);
  else if (isPlaying.value) playOn(time);
  else [chosen.value, playhead.value] = [undefined, time];
}

export function togglePlay(): void {
  if (isPlaying.value) pause();
  else playOn(playhead.value < duration.value ? playhead.value : 0);
}

function playOn(start: number): void {
  if (!selected.value) return;
  chosen.value = undefined;
  play(selected.value.file, { start, end: duration.value });
  if (start < view.value.start || start > view.value.end) centreView(start);
}
