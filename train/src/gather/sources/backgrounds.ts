import type { Source } from '../source.ts';

/** Noises and instrumental music. Where a collection mixes licences, the rules pick the files under the one named. */
export const BACKGROUNDS: Source[] = [
  {
    title: 'Kenney sounds and jingles',
    credit: 'Kenney Vleugels',
    licence: 'CC0',
    origin: { repository: 'iwenzhou/kenney', commit: 'b7729283e47d38f203d85560cfda5b2c1fd6fc7e' },
    rules: [
      { match: /\/(?:RPG|Casino|UI) sounds.*\/([a-zA-Z]+)[\d_]*\w?\.ogg$/, to: 'noise/handling/kenney-$1' },
      { match: /\/jingles_([A-Z]+)\d+\.ogg$/, to: 'music/kenney/$1' },
    ],
  },
  {
    title: 'Luanti sounds',
    credit: "Jordan Irwin (AntumDeluge) and the authors in the collection's sources.md",
    licence: 'CC0, CC BY 3.0',
    origin: { repository: 'AntumMT/mod-sounds', commit: 'a002ea8e3b254081101ebe5372bdfe4e473dce48' },
    rules: [
      { match: /^sounds\/sounds_(laugh_evil_\d+)\.ogg$/, to: 'vocal/laugh/luanti-$1' },
      {
        match:
          /^sounds\/sounds_(apple|chalk|coin|door|doorbell|pencil|scrape|shears|toy|whistle|zipper|node_step_hard)[_.]/,
        to: 'noise/handling/luanti-$1',
      },
      {
        match: /^sounds\/sounds_((?:bicycle|car|church|clock|compressor|jet|motorbike|train|vehicle|watch)_\w+)\.ogg$/,
        to: 'noise/machines/luanti-$1',
      },
      {
        match: /^sounds\/sounds_(bird|cat|chicken|cow|crow|dog|goat|lamb|parrot|pigeon|puppy|seagull|sheep|wolf)[_.]/,
        to: 'noise/animals/luanti-$1',
      },
    ],
  },
  {
    title: 'Freesound samples of the MAX audio classifier',
    credit: 'joedeshon, SoundsExciting, Rodzuz, Lemoncreme, Sub-d, joshuaempyre, wolferCZ, markedit and InspectorJ',
    licence: 'CC0, CC BY',
    origin: { repository: 'IBM/MAX-Audio-Classifier', commit: '3c308abcb04e1523e668ebaf76ca55898cd97d28' },
    rules: [
      { match: /^samples\/(applause|crowd_cheering)\.wav$/, to: 'noise/applause/$1' },
      { match: /^samples\/(typing)\.wav$/, to: 'noise/handling/$1' },
      { match: /^samples\/(siren|train|car_engine)\.wav$/, to: 'noise/machines/$1' },
      { match: /^samples\/(piano|jazz_guitar|arcade_music)\.wav$/, to: 'music/freesound/$1' },
    ],
  },
  {
    title: 'Coffee shop ambience',
    credit: 'Stephan',
    licence: 'Public domain',
    origin: { repository: 'rafaelmardojai/blanket', commit: '8b1c27aedde1d6ad8053ce5ad351a2924bcdb766' },
    rules: [{ match: /\/(coffee-shop)\.ogg$/, to: 'noise/crowd/$1' }],
  },
  {
    title: 'Superpowers music',
    credit: 'Pixel-boy, Sparklin Labs',
    licence: 'CC0',
    origin: { repository: 'sparklinlabs/superpowers-asset-packs', commit: 'e8674a03ab4456802f71f848c4df79eccca23f7a' },
    rules: [{ match: /^([\w-]+)\/musics?\/([\w-]+)\.ogg$/, to: 'music/superpowers/$1-$2', maxSeconds: 60 }],
  },
  {
    title: 'Example recordings of librosa',
    credit: 'Kevin MacLeod, Mihai Sorohan and the US Army Strings',
    licence: 'CC BY 3.0, public domain',
    origin: { repository: 'librosa/data', commit: '450cdd8a002c98e7bdbfebb309fc1ed024001f77' },
    rules: [{ match: /^audio\/((?:Kevin_MacLeod|Hungarian|sorohanro).*)\.hq\.ogg$/, to: 'music/librosa/$1' }],
  },
  {
    title: 'FreeCol music',
    credit: 'Alexander Zhelanov and Stian Grenborgen',
    licence: 'CC BY 4.0',
    origin: { debian: 'freecol' },
    rules: [{ match: /\/music\/default\/([\w-]+)\.ogg$/, to: 'music/freecol/$1', maxSeconds: 180 }],
  },
];
