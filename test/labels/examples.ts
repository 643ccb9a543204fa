// 0    1    2    3    4    5    6    7    8    9    10
//      |------- Zoë --|              |-- Zoë --|
//                |---- other ---|
export const OTHER = '=O\'Neil "Bo" <b>&';

export const RESULT = {
  version: 1,
  file: 'my talks/=Zoë\'s "best" take.wav',
  method: 'neural',
  threshold: 0.5,
  duration: 10,
  speechSeconds: 7,
  overlapSeconds: 0.875,
  overlapShare: 0.125,
  channels: 'separate',
  segments: [{ start: 3.125, end: 4, score: 0.87, speakers: ['Zoë', OTHER], type: 'interruption' }],
  talkOver: [
    { speaker: OTHER, over: 'Zoë', count: 1, seconds: 0.875, types: { interruption: { count: 1, seconds: 0.875 } } },
  ],
  speech: [
    { start: 1, end: 6 },
    { start: 7, end: 9 },
  ],
  turns: [
    { start: 1, end: 4, speaker: 'Zoë' },
    { start: 3.125, end: 6, speaker: OTHER },
    { start: 7, end: 9, speaker: 'Zoë' },
  ],
};

export const EMPTY = {
  ...RESULT,
  duration: 0,
  speechSeconds: 0,
  overlapSeconds: 0,
  overlapShare: 0,
  segments: [],
  speech: [],
  turns: undefined,
};

export const AWKWARD_NAMES = [
  ...['a b', 'a_b', 'a%20b', 'a  b', 'a\tb', 'a\nb', 'a\u00a0b', 'a,b', 'a;b', '100%'],
  ...['"a"', "'a'", 'é', 'e', '会議', '=1+1', "'=1+1", '-a', '@a', '<a>'],
];
