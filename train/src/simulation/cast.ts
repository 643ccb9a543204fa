import type { Random } from '../../../src/random.ts';
import type { Corpus } from './corpus.ts';
import { type Equaliser, randomEqualiser } from './equaliser.ts';
import type { SimulationSettings } from './settings.ts';
import type { Voice } from './voice.ts';

/** What one simulated person sounds like. */
export interface Character {
  voice: Voice;
  /** Moves pitch, formants and pace together. */
  speed: number;
  equaliser: Equaliser;
  decibels: number;
}

/** The people in one conversation. Real ones share a microphone, so the recording's sound must not tell them apart. */
export function drawCast(corpus: Corpus, count: number, random: Random, settings: SimulationSettings): Character[] {
  const cast = drawVoices(corpus, count, random, settings).map((voice) => ({
    voice,
    speed: random.chance(settings.speedChange) ? random.logUniform(0.85, 1.15) : 1,
    equaliser: randomEqualiser(random, settings.colourSpread),
    decibels: random.normal(0, settings.speakerLevelSpread),
  }));
  if (cast.length > 1 && random.chance(settings.twins)) {
    const ratio = random.uniform(1.06, 1.14);
    const [first, second] = random.shuffled(cast);
    const [one, other] = random.shuffled([ratio, 1 / ratio]);
    first.speed = one;
    Object.assign(second, { voice: first.voice, equaliser: first.equaliser, speed: other });
  }
  return cast;
}

function drawVoices(corpus: Corpus, count: number, random: Random, settings: SimulationSettings): Voice[] {
  const sets = corpus.unscripted.length > 0 && random.chance(settings.unscripted) ? corpus.unscripted : corpus.voices;
  const onlySet = random.chance(settings.oneCorpus) && random.pick(sets);
  const drawn = new Set<Voice>();
  for (let tries = 0; drawn.size < count && tries < 50; tries++) {
    drawn.add(random.pick((tries < 20 && onlySet) || random.pick(tries < 30 ? sets : corpus.voices)));
  }
  return [...drawn];
}
