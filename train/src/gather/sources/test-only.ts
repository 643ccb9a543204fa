import type { Rule, Source } from '../source.ts';

function testOnly(title: string, debian: string, licence: string, ...rules: Rule[]): Source {
  const heldOut = rules.map((rule) => ({ ...rule, heldOut: 1 }));
  return { title, credit: `The ${title} authors`, licence, origin: { debian }, rules: heldOut };
}

const APPLAUSE = /\/applause\d*\.(wav|ogg)$/;

/** Sounds whose licences keep them out of the weights. They serve the robustness suite alone. */
export const TEST_ONLY: Source[] = [
  testOnly(
    'Hedgewars',
    'hedgewars-data',
    'GPL 2, GFDL 1.3',
    { match: /\/voices\/(?!Robot)(\w+)\/Laugh\.ogg$/, to: 'vocal/laugh/hedgewars-$1' },
    {
      match: /\/Music\/(Art|Beach|City|Desert|Jungle|Nature|oriental|pirate|Rock|snow)\.ogg$/,
      to: 'music/hedgewars/$1',
      maxSeconds: 60,
    },
  ),
  testOnly(
    'Scratch',
    'scratch',
    'CC BY-SA 3.0',
    { match: /\/Human\/Laugh-(\w+)\./, to: 'vocal/laugh/scratch-$1' },
    { match: /\/Human\/((?:Cough|Sneeze)-\w+)\./, to: 'vocal/cough/scratch-$1' },
  ),
  testOnly('Circus Linux', 'circuslinux-data', 'GPL', { match: APPLAUSE, to: 'noise/applause/circuslinux' }),
  testOnly('Frozen Bubble', 'frozen-bubble-data', 'GPL 2', { match: APPLAUSE, to: 'noise/applause/frozen-bubble' }),
  testOnly('Monsterz', 'monsterz-data', 'WTFPL', { match: APPLAUSE, to: 'noise/applause/monsterz' }),
  testOnly('LMMS', 'lmms-common', 'GPL', { match: APPLAUSE, to: 'noise/applause/lmms' }),
];
