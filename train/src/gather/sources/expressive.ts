import type { Source } from '../source.ts';

const dialogueClip = (name: string) => new RegExp(`Super Dialogue.*/(${name})_([a-z]+)\\.wav$`);
const clonkClip = (name: string) => new RegExp(`Skin\\.ocg/(Adventurer|Alchemist|Steampunk)\\.ocg/(${name})(\\d)`);

/** Acted speech, and human sounds that are not words. */
export const EXPRESSIVE: Source[] = [
  {
    title: 'Killkan',
    credit: 'Radialistas Apasionadas y Apasionados; Taguchi, Saransig, Velásquez and Chiang, 2024',
    licence: 'CC BY 4.0',
    origin: { repository: 'ctaguchi/killkan', commit: '55ddc6743fdb7f0569a7fcdd65176fb1a3a9751f' },
    // A radio play in Kichwa, cut into sentences. It does not say who speaks which.
    rules: [{ match: /^data\/Chapter(\d+)\/(\d+)\/\d+\.mp4$/, to: 'speech/radio-$1_$2/sentence' }],
  },
  {
    title: 'Berlin Database of Emotional Speech',
    credit: 'Burkhardt, Paeschke, Rolfes, Sendlmeier and Weiss, 2005',
    licence: 'CC0',
    origin: { repository: 'sylaschacko/voice-emotion-analysis', commit: '4b0f64c947b84beb43c8b1a7e7a6597a04902f02' },
    // The sixth letter is the emotion; W is anger, which these actors shout.
    rules: [
      { match: /^wav\/(03|08|11)\w{3}W\w\.wav$/, to: 'speech/angry-$1/emodb', heldOut: 1 },
      { match: /^wav\/(?!03|08|11)(\d\d)\w{3}(\w)\w\.wav$/, to: 'speech/emodb-$1/$2' },
    ],
  },
  {
    title: 'Super Dialogue Audio Pack',
    credit: 'Dillon Becker; Alex Brodie, Karen Cenon, Meghan Christian, Ian Lampert and Sean Lenhart',
    licence: 'CC BY 4.0',
    origin: { repository: 'nnj1/age-of-jarat', commit: '07f00306d371f6da846f0a0c6be0a7da7bb160a0' },
    // The numbers are those of the pack's reference sheet.
    rules: [
      { match: dialogueClip('miscellaneous_12'), to: 'vocal/laugh/dialogue-$2' },
      { match: dialogueClip('miscellaneous_1[358]'), to: 'vocal/cough/dialogue-$2-$1' },
      { match: dialogueClip('miscellaneous_1[479]'), to: 'vocal/breath/dialogue-$2-$1' },
      {
        match: dialogueClip('confirmation_[12369]|greeting_5|refusal_[18]|miscellaneous_(?:2|3|10)'),
        to: 'vocal/filler/dialogue-$2-$1',
      },
      { match: dialogueClip('shouting_\\d+|miscellaneous_4'), to: 'vocal/shout/dialogue-$2-$1' },
      { match: dialogueClip('grunting_\\d+'), to: 'vocal/grunt/dialogue-$2-$1' },
      {
        match: dialogueClip('(?:completion|confirmation|greeting|farewell|refusal)_\\d+|miscellaneous_(?:[15-9]|11)'),
        to: 'speech/dialogue-$2/lines',
      },
    ],
  },
  {
    title: 'OpenClonk voices and music',
    credit: 'The OpenClonk authors; music by K-Pone',
    licence: 'CC BY 3.0',
    origin: { repository: 'openclonk/openclonk', commit: 'db975b4a887883f4413d1ce3181f303d83ee0ab5' },
    rules: [
      { match: /Skin\.ocg\/(Adventurer|Steampunk)\.ocg\/Laughter(\d)/, to: 'vocal/laugh/clonk-$1-$2' },
      { match: clonkClip('Confirm|Decline|Doubt'), to: 'vocal/filler/clonk-$1-$2-$3' },
      { match: clonkClip('Scream|Shock'), to: 'vocal/shout/clonk-$1-$2-$3' },
      { match: clonkClip('Singing'), to: 'vocal/hum/clonk-$1-$3' },
      { match: /^planet\/Music\.ocg\/(\w+)\.ogg$/, to: 'music/openclonk/$1', maxSeconds: 120 },
    ],
  },
  {
    title: 'Talon mouth noises',
    credit: 'Ryan Hileman',
    licence: 'MIT',
    origin: { repository: 'talonvoice/noise', commit: 'a06ab9b723809b63a54223868cd092cd2ac2edba' },
    rules: [{ match: /previews\/(?!.*fart|horse|motorcycle)([\w-]+)\.mp3$/, to: 'vocal/mouth/talon-$1' }],
  },
  {
    title: 'Vocobox sung vowels',
    credit: 'Vocobox',
    licence: 'MIT',
    origin: { repository: 'vocobox/human-voice-dataset', commit: '77248fc69fd93c40a69d49c0cade4144c5d7a9f4' },
    rules: [{ match: /\/voyels\/exports\/mono\/(.+)\.wav$/, to: 'vocal/hum/vocobox$1' }],
  },
];
