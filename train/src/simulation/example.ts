import { CLASSES } from '../../../src/detectors/neural/shape.ts';
import { labelFrames } from '../../../src/evaluation/metrics.ts';
import type { Random } from '../../../src/random.ts';
import { union, widen } from '../../../src/timeline/spans.ts';
import { addBackground } from './background.ts';
import { transmit } from './channel.ts';
import type { Corpus } from './corpus.ts';
import type { SimulationSettings } from './settings.ts';
import { Stage } from './stage.ts';
import { Talker } from './talker.ts';
import { EXAMPLE_LABELS, LABEL_STEP } from './timing.ts';
import { drawPattern, type Pattern } from './turns.ts';
import type { Voice } from './voice.ts';

export interface Example {
  samples: Float32Array;
  /** When each speaker is heard. */
  heard: Pattern;
}

/** One simulated conversation. */
export function simulate(corpus: Corpus, random: Random, settings: SimulationSettings): Example {
  const pattern = drawPattern(corpus.meetings, random, settings);
  const stage = new Stage(corpus.rooms, random, settings);
  const heard = drawVoices(corpus, pattern.length, random, settings).map((voice, speaker) => {
    const talker = new Talker(voice, stage, random, settings);
    for (const turn of pattern[speaker]) talker.takeTurn(turn);
    if (random.chance(settings.idleSounds)) talker.idle();
    return talker.heard;
  });
  addBackground(stage, corpus, random, settings);
  return { samples: transmit(stage.spectrum(), random, settings), heard };
}

/** Different people, often from one corpus, so that the recording's sound does not tell them apart. */
function drawVoices(corpus: Corpus, count: number, random: Random, settings: SimulationSettings): Voice[] {
  const first = random.pick(corpus.voices);
  const isOneCorpus = random.chance(settings.oneCorpus);
  const peers = (isOneCorpus && corpus.voicesByCorpus.find((voices) => voices.includes(first))) || corpus.voices;
  const drawn = new Set([first]);
  for (let tries = 0; drawn.size < count && tries < 50; tries++)
    drawn.add(random.pick(tries < 20 ? peers : corpus.voices));
  return [...drawn].slice(0, count);
}

/** The probabilities of nobody, one and several for each 20 ms: a blend of generous and strict labels. */
export function targetsOf(heard: Pattern, settings: SimulationSettings): Float32Array {
  const targets = new Float32Array(EXAMPLE_LABELS * CLASSES);
  const add = (pattern: Pattern, weight: number) => {
    const tracks = pattern.map((spans) => labelFrames(spans, LABEL_STEP, EXAMPLE_LABELS));
    for (let frame = 0; frame < EXAMPLE_LABELS; frame++) {
      const speakers = tracks.reduce((sum, track) => sum + track[frame], 0);
      targets[frame * CLASSES + Math.min(speakers, CLASSES - 1)] += weight;
    }
  };
  const generous = heard.map((spans) => union(widen(spans, settings.labelWidening), settings.labelGap));
  add(generous, 1 - settings.strictLabels);
  add(heard, settings.strictLabels);
  return targets;
}
