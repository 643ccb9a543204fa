// Listens to parts of each track before detection does, to choose the tracks and line them up.
import type { AudioStream, AudioTrack } from '../../audio/types.ts';
import { SILENCE } from '../../dsp/scales.ts';
import type { Detector } from '../../timeline/detector.ts';
import type { Span, TrackUse } from '../../timeline/types.ts';
import { ALIGNING_SECONDS, alignTracks } from './align.ts';
import { type Probe, probeSpans, readProbe } from './probe.ts';
import { findCopies, isDub } from './repeats.ts';

/** Seconds in each probe of tracks that share a clock. */
const CHOOSING_SECONDS = 60;
const COPY = 'a copy or a mix of other tracks';

/** Opens a stretch of the track with this index. */
type Open = (index: number, span: Span) => Promise<AudioStream>;

async function readProbes(count: number, spans: readonly Span[], open: Open, createDetector?: () => Detector) {
  const tracks = Array.from({ length: count }, (): Probe[] => []);
  for (const [index, probes] of tracks.entries()) {
    for (const span of spans) probes.push(await readProbe(await open(index, span), span.start, createDetector?.()));
  }
  return tracks;
}

const useOf = (index: number, name: string | undefined, reason: string | undefined): TrackUse => ({
  track: index + 1,
  ...(name && { name }),
  used: !reason,
  ...(reason && { reason }),
});

/** For files that the user says are one conversation. */
export async function surveyFiles(names: readonly string[], duration: number, open: Open): Promise<TrackUse[]> {
  const tracks = await readProbes(names.length, probeSpans(duration, ALIGNING_SECONDS), open);
  const copies = findCopies(tracks);
  const used = tracks.filter((_, index) => !copies.includes(index));
  const clocks = alignTracks(used);
  return tracks.map((probes, index) => {
    if (copies.includes(index)) return useOf(index, names[index], COPY);
    const { offset, drift } = clocks[used.indexOf(probes)];
    return { ...useOf(index, names[index], undefined), offset, ...(drift !== 0 && { drift }) };
  });
}

/** For the audio tracks of one file, which may be people, or versions of one programme. */
export async function surveyFile(stated: readonly AudioTrack[], duration: number, open: Open): Promise<TrackUse[]> {
  const { neural } = await import('../../network/method.ts');
  const spans = probeSpans(duration, CHOOSING_SECONDS);
  const tracks = await readProbes(stated.length, spans, open, await neural({ model: 'fast' }));
  const isProbedWhole = duration > 0 && duration <= spans.length * CHOOSING_SECONDS;
  const isSilent = tracks.map((probes) => probes.every(({ levels }) => levels.every((level) => level < SILENCE / 2)));
  const copies = findCopies(tracks);
  const used: number[] = [];
  const reasonAgainst = (index: number) => {
    if (isProbedWhole && isSilent[index] && isSilent.includes(false)) return 'silent';
    if (copies.includes(index) && !isSilent[index]) return COPY;
    const [language, first] = [stated[index].language, stated[used[0]]?.language];
    if (language && first && language !== first) return `in another language (${language})`;
    if (
      isDub(
        tracks[index],
        used.map((other) => tracks[other]),
      )
    )
      return 'a dub: it speaks whenever the others do';
    used.push(index);
  };
  return stated.map(({ name }, index) => useOf(index, name, reasonAgainst(index)));
}
