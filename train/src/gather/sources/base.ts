import type { Rule, Source } from '../source.ts';

function fromBase(title: string, credit: string, licence: string, ...rules: Rule[]): Source {
  return { title, credit, licence, origin: 'base', rules };
}

function speakersOf(corpus: string): Rule {
  return { match: new RegExp(`^speech/(${corpus}-[^/]+)/(.+)\\.opus$`), to: 'speech/$1/$2' };
}

function noisesOf(set: string, heldOut = 0): Rule {
  return { match: new RegExp(`^noise/${set}/(.+)\\.opus$`), to: `noise/${set}/$1`, heldOut };
}

/** What the base folder holds. Its share of speechocean762 is passed over, as the whole corpus is fetched. */
export const BASE: Source[] = [
  fromBase('LibriSpeech', 'Panayotov, Chen, Povey and Khudanpur, 2015', 'CC BY 4.0', speakersOf('librispeech')),
  fromBase('Speech Commands', 'Warden, 2018', 'CC BY 4.0', speakersOf('commands')),
  fromBase(
    'Arabic Speech Commands',
    'Ghandoura, Hjabo and Al Dakkak, 2021',
    'CC BY 4.0',
    speakersOf('arabic'),
    noisesOf('arabic-commands'),
  ),
  fromBase('AN4', 'Carnegie Mellon University, 1991', 'BSD-style', speakersOf('an4')),
  fromBase('AISHELL-1', 'Bu et al., 2017', 'Apache 2.0', speakersOf('aishell')),
  fromBase('Asterisk prompts', 'Maxim Topal, Carlo Flora', 'CC BY 3.0', speakersOf('asterisk')),
  fromBase('ESC-10', 'Piczak, 2015', 'CC BY 3.0', {
    match: /^noise\/esc10\/(\d-(\d+)-\w)\.opus$/,
    to: 'noise/esc10/$1',
    group: 'freesound-$2',
    heldOut: 0.1,
  }),
  fromBase('MUSAN noise', 'Snyder, Chen and Povey, 2015', 'CC BY 4.0', noisesOf('musan-noise', 0.2)),
  fromBase(
    'Blanket ambiences',
    'The authors that Blanket lists',
    'CC0, CC BY, public domain',
    noisesOf('blanket', 0.15),
  ),
  fromBase('Sonic Pi samples', 'The authors that Sonic Pi lists', 'CC0', noisesOf('sonic-pi')),
  fromBase('Efface music', 'Efface Studios', 'CC0', {
    match: /^noise\/efface-music\/(.+)\.opus$/,
    to: 'music/efface/$1',
  }),
  fromBase('MIT impulse response survey', 'Traer and McDermott, 2016', 'CC BY 4.0', {
    match: /^rooms\/mit-ir-survey\/(.+)\.flac$/,
    to: 'rooms/mit-ir-survey/$1',
    heldOut: 0.12,
  }),
  fromBase(
    'Aachen impulse responses',
    'Jeub, Schäfer and Vary, 2009',
    'MIT',
    { match: /^rooms\/aachen-air\/(.*office.*)\.flac$/, to: 'rooms/aachen-air/$1', heldOut: 1 },
    { match: /^rooms\/aachen-air\/(.+)\.flac$/, to: 'rooms/aachen-air/$1' },
  ),
  fromBase('AMI turn times, without audio', 'Carletta et al., 2005; Brno University of Technology', 'CC BY 4.0', {
    match: /^turns\/(.+)\.rttm$/,
    to: 'turns/$1',
  }),
];

/** What stands in for the base folder's turns and rooms where there is none. */
export const WITHOUT_BASE: Source[] = [
  {
    title: 'AMI turn times, from their repository',
    credit: 'Carletta et al., 2005; Brno University of Technology',
    licence: 'CC BY 4.0',
    origin: { repository: 'BUTSpeechFIT/AMI-diarization-setup', commit: '2509d8933721023fab4def2618aabd5c28eb82e9' },
    // The meetings that the models are scored on are left out.
    rules: [{ match: /^only_words\/rttms\/train\/(?!EN20|ES200[23]|IS1000)(\w+)\.rttm$/, to: 'turns/$1' }],
  },
  {
    title: 'Web Audio impulse responses',
    credit: 'The Chromium authors',
    licence: 'Apache 2.0',
    origin: { repository: 'GoogleChromeLabs/web-audio-samples', commit: 'f5fb1a57acce3f7f0a4aedb443de8cc39f206973' },
    // The rest are effects, and no rooms.
    rules: [
      {
        match: /\/impulse-responses\/((?:binaural|cardiod|kitchen|omni|super-ceiling|matrix-reverb[23])[\w-]*)\.wav$/,
        to: 'rooms/web-audio/$1',
      },
    ],
  },
];
