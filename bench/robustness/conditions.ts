import {
  broadcast,
  type Effect,
  echo,
  gsm,
  lowRateMp3,
  lowRateOpus,
  muLaw,
  narrowband,
  over,
  room,
} from './effects.ts';
import type { Material, TalkerGroup } from './material.ts';
import { type Interruptions, interrupted, monologue, type Scene, silence, takingTurns } from './scenes.ts';

type SceneMaker = (material: Material) => Promise<Scene>;

export interface Condition {
  /** Also its folder's name, and the seed of its clips. */
  name: string;
  scene: SceneMaker;
  effects: Effect[];
}

const condition = (name: string, scene: SceneMaker, ...effects: Effect[]): Condition => ({ name, scene, effects });

const one =
  (group: TalkerGroup = 'readers'): SceneMaker =>
  async (material) =>
    monologue(await material.talker(group));

const two =
  (interruptions: Interruptions, group: TalkerGroup = 'readers'): SceneMaker =>
  async (material) => {
    const first = await material.talker(group);
    return interrupted(first, await material.talker(group, first), interruptions, material.random);
  };

const fastTurns: SceneMaker = async (material) => {
  const first = await material.talker('readers');
  return takingTurns([first, await material.talker('readers', first)], 0.1, material.random);
};

const laughterBetweenPhrases: SceneMaker = async (material) => {
  const talker = await material.talker('readers');
  const laughs = [await material.voiceSound('vocal/laugh'), await material.voiceSound('vocal/laugh')];
  return takingTurns(
    [talker, laughs[0], { ...talker, phrases: talker.phrases.toReversed() }, laughs[1]],
    0.3,
    material.random,
  );
};

/** The Aachen office, from its farthest position. */
const FAR = /air_office_.*_3\.flac$/;

/** Nothing here may be flagged. */
export const WITHOUT_OVERLAP = [
  condition('clean', one()),
  condition('home-microphones', one('home')),
  condition('child', one('children')),
  condition('shouting', one('shouters')),
  condition('reverberant', one(), room()),
  condition('noise', one(), over('noise', 10)),
  condition('over-music', one(), over('music', 10)),
  condition('applause', one(), over('noise/applause', 5)),
  condition('laughter', laughterBetweenPhrases),
  condition('echo', one(), echo),
  condition('broadcast', one(), room(), broadcast),
  condition('telephone-mulaw', one(), muLaw),
  condition('telephone-gsm', one(), gsm),
  condition('mp3-16k', one(), lowRateMp3),
  condition('opus-8k', one(), lowRateOpus),
  condition('fast-turns', fastTurns),
  condition('music-alone', async () => silence(), over('music', 0)),
];

/** Everything here must be found. */
export const WITH_OVERLAP = [
  ...[0, 5, 10, 15].map((sir) => condition(`two-sir-${sir}db`, two({ sir }))),
  ...[1000, 500, 300, 200].map((ms) => condition(`two-for-${ms}ms`, two({ sir: 0, seconds: ms / 1000 }))),
  condition('two-men', two({ sir: 3 }, 'men')),
  condition('two-women', two({ sir: 3 }, 'women')),
  condition('two-at-8khz', two({ sir: 3 }), narrowband),
  condition('two-telephone-gsm', two({ sir: 3 }), gsm),
  condition('two-far', two({ sir: 3 }), room(FAR), over('noise', 20)),
];

/** Unscripted talkers with short interruptions, through real codecs. It is scored as one set. */
export const UNSCRIPTED = Object.entries({ gsm, lowRateMp3, lowRateOpus, muLaw }).flatMap(([name, codec]) => [
  condition(`retellers-${name}`, two({ sir: 6, seconds: 0.4 }, 'retellers'), codec),
  condition(`narrators-${name}`, two({ sir: 3, seconds: 0.5 }, 'narrators'), room(), codec),
]);
