import type { Random } from '../../../src/random.ts';
import { addEvents, addLookAlikes } from './background.ts';
import { drawCast } from './cast.ts';
import { transmit } from './channel.ts';
import type { Corpus } from './corpus.ts';
import type { SimulationSettings } from './settings.ts';
import { type Place, Stage } from './stage.ts';
import { Talker } from './talker.ts';
import { targetsOf } from './targets.ts';
import { drawPattern, givingWay } from './turns.ts';

export interface Example {
  samples: Float32Array;
  /** [20 ms frame][class] */
  targets: Float32Array;
}

/** One simulated conversation. */
export function simulate(corpus: Corpus, place: Place, random: Random, settings: SimulationSettings): Example {
  const pattern = givingWay(drawPattern(corpus.meetings, random, settings), random, settings.givingWay);
  const stage = new Stage(place, random, settings);
  const heard = drawCast(corpus, pattern.length, random, settings).map((character, speaker) => {
    const talker = new Talker(character, stage, random, settings);
    for (const turn of pattern[speaker]) talker.takeTurn(turn, corpus.interjections);
    if (random.chance(settings.idleSounds)) talker.idle();
    if (random.chance(settings.laughter)) talker.laugh();
    return talker.heard;
  });
  addLookAlikes(stage, corpus, random, settings, pattern.length === 0);
  addEvents(stage, corpus, random, settings);
  return { samples: transmit(stage.spectrum(), random, settings), targets: targetsOf(heard, settings) };
}
