// Moving about in the recording in view: the stretch on screen, the overlap in hand and the playhead.
import { batch, computed, effect, untracked } from '@preact/signals';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { OverlapSegment, Span } from '../../../src/timeline/types.ts';
import { isPlaying, pause, play } from './player.ts';
import { type Filter, Recording, selected } from './recording.ts';

const MIN_VIEW_SECONDS = 2;
/** Heard before and after an overlap, which alone is often too short to follow. */
const CONTEXT_SECONDS = 0.75;

const NOTHING = new Recording([], '');
const recording = computed(() => selected.value ?? NOTHING);
const place = () => recording.value.place;
const duration = computed(() => recording.value.hearing.value?.analysis.duration ?? 0);

export const playhead = computed(() => place().playhead.value);

export const view = computed((): Span => {
  const wanted = place().view.value;
  const length = Math.min(wanted.length, duration.value) || MIN_VIEW_SECONDS;
  const start = Math.max(0, Math.min(wanted.start, duration.value - length));
  return { start, end: start + length };
});

/** Less what can no longer apply, such as a person who has been merged away. */
export const filter = computed((): Filter => {
  const names = recording.value.people.value.map(({ name }) => name);
  const { type, ...who } = place().filter.value;
  if (names.length === 0) return {};
  return Object.values(who).every((name) => name === undefined || names.includes(name)) ? { ...who, type } : { type };
});

export function setFilter(wanted: Filter): void {
  place().filter.value = wanted;
}

/** The overlaps that pass the filter. The list shows these, and the keys step through them. */
export const listed = computed(() =>
  (recording.value.result.value?.segments ?? []).filter((segment) => passes(segment, filter.value)),
);

function passes({ speakers = [], type }: OverlapSegment, wanted: Filter): boolean {
  if (wanted.type && type !== wanted.type) return false;
  if (wanted.speaker === undefined) return true;
  const rank = speakers.indexOf(wanted.speaker);
  return rank >= 0 && (wanted.over === undefined || speakers.slice(0, rank).includes(wanted.over));
}

const chosenIndex = computed(() => {
  const span = place().chosen.value;
  return span ? listed.value.findIndex(({ start, end }) => start < span.end && end > span.start) : -1;
});

/** The index in `listed` of the overlap that was picked, or else of the one at the playhead, or −1. */
export const current = computed(() => {
  if (chosenIndex.value >= 0) return chosenIndex.value;
  const index = listed.value.findLastIndex(({ start }) => start <= playhead.value);
  return index >= 0 && playhead.value < listed.value[index].end + CONTEXT_SECONDS ? index : -1;
});

effect(() => {
  void selected.value;
  untracked(pause);
});

// The view turns a page when the playhead runs off its end, but not when the user has looked elsewhere, and not for
// the moment that follows a picked overlap.
let lastPlayed = 0;
effect(() => {
  const time = playhead.value;
  untracked(() => {
    const isAfterChosen = time > (place().chosen.value?.end ?? Infinity);
    if (isPlaying.value && !isAfterChosen && lastPlayed <= view.value.end && time > view.value.end) moveView(time);
  });
  lastPlayed = time;
});

export function moveView(start: number, length = lengthOf(view.value)): void {
  place().view.value = { start, length };
}

export const centreView = (time: number): void => moveView(time - lengthOf(view.value) / 2);

/** By a share of the view's length. */
export const pan = (share: number): void => moveView(view.value.start + share * lengthOf(view.value));

const isInView = (time: number) => time >= view.value.start && time <= view.value.end;
const middleOf = ({ start, end }: Span) => (start + end) / 2;

/** Keeps the time `anchor` where it is on screen. Without it, centres on the overlap in hand or the playhead. */
export function zoom(factor: number, anchor?: number): void {
  const before = view.value;
  const length = Math.min(duration.value, Math.max(MIN_VIEW_SECONDS, lengthOf(before) / factor));
  if (anchor !== undefined) moveView(anchor - ((anchor - before.start) * length) / lengthOf(before), length);
  else {
    const inHand = listed.value[current.value];
    const centre = [inHand ? middleOf(inHand) : -1, playhead.value].find(isInView) ?? middleOf(before);
    moveView(centre - length / 2, length);
  }
}

export function playSegment(segment: Span | undefined): void {
  if (!segment) return;
  const start = Math.max(0, segment.start - CONTEXT_SECONDS);
  const end = Math.min(duration.value, segment.end + CONTEXT_SECONDS);
  batch(() => {
    place().chosen.value = segment;
    if (!isInView(start) || !isInView(end)) {
      moveView(Math.min(segment.start, middleOf(segment) - lengthOf(view.value) / 2));
    }
    play(recording.value, { start, end });
  });
}

/** To the next or the previous overlap, from the one that was picked or else from the playhead. */
export function step(direction: 1 | -1): void {
  const all = listed.value;
  if (chosenIndex.value >= 0) playSegment(all[chosenIndex.value + direction]);
  // At the very beginning, an overlap that starts with the recording is still to come.
  else if (direction > 0) playSegment(all.find(({ start }) => start > playhead.value || playhead.value === 0));
  else playSegment(all.findLast(({ start }) => start < playhead.value));
}

/** Plays the overlap within `reach` seconds of `time`, or else moves the playhead there. */
export function pointAt(time: number, reach: number): void {
  const within = (margin: number) =>
    recording.value.result.value?.segments.find(({ start, end }) => time >= start - margin && time <= end + margin);
  const segment = within(0) ?? within(reach);
  if (segment) playSegment(segment);
  else if (isPlaying.value) playOn(time);
  else [place().chosen.value, place().playhead.value] = [undefined, time];
}

export function togglePlay(): void {
  if (isPlaying.value) pause();
  else playOn(playhead.value < duration.value ? playhead.value : 0);
}

export function playOn(start: number, end = duration.value): void {
  batch(() => {
    place().chosen.value = undefined;
    if (!isInView(start)) centreView(start);
    play(recording.value, { start, end });
  });
}
