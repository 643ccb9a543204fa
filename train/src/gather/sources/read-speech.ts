import type { Origin, Source } from '../source.ts';

const COMMON_VOICE = { credit: 'Mozilla and its contributors; Ardila et al., 2020', licence: 'CC0' };

/** A copy of Common Voice with its tables of speakers. A few people record most clips, so each is cut short. */
function namedClips(release: string, language: string, repository: string, commit: string): Source {
  const to = `speech/cv-{speaker}/v${release}-${language.slice(0, 2).toLowerCase()}`;
  return {
    title: `Common Voice ${release}, ${language}`,
    ...COMMON_VOICE,
    origin: { repository, commit },
    speakerTables: /(^|\/)(validated|invalidated|other)\.tsv$/,
    rules: [{ match: /common_voice_\w+\.mp3$/, to, maxSeconds: 90 }],
  };
}

function commands(part: string, repository: string, commit: string): Source {
  return {
    title: `Speech Commands, ${part}`,
    credit: 'Warden, 2018',
    licence: 'CC BY 4.0',
    origin: { repository, commit },
    rules: [{ match: /^(data|recipe)\/.+\/([0-9a-f]{8})_nohash_\d+\.wav$/, to: 'speech/commands-$2/$1' }],
  };
}

/** A sample of Common Voice with no speaker ids. It is drawn so thinly that each clip can stand as a speaker. */
function singleClips(title: string, origin: Origin, match: RegExp): Source {
  return { title, ...COMMON_VOICE, origin, rules: [{ match, to: 'speech/cvclip-$1/clip' }] };
}

export const READ_SPEECH: Source[] = [
  {
    title: 'Common Voice 6.1, 100 clips per language',
    ...COMMON_VOICE,
    origin: {
      repository: 'omnilingo/rsample-100-cv-corpus-6.1-2020-12-11',
      commit: '6785f863fec9770151abfe50a5e3e3787fd20ba2',
    },
    speakerTables: /\/validated\.tsv$/,
    rules: [{ match: /^([\w-]+)\/clips\/.+\.mp3$/, to: 'speech/cv-{speaker}/v6-$1', heldOut: 0.04, maxSeconds: 120 }],
  },
  namedClips('13', 'English', 'korliu/whisper', 'd03c14561ed7e5e354d76259a7606df7b6e68b0c'),
  namedClips('13', 'Persian', 'yasaman999/SR', '6960630ef4ec88e79fdaa5e512f0248988615799'),
  namedClips('18', 'English', 'shubhra-cv/18', '4ca775acc03a0f21aed07c3d2570fcb3e39fabab'),
  namedClips('22', 'Thai', 'somedaybeowl/project-nsc', '2e2c80cc6a9c52877ec9796bfa4195679115d002'),
  singleClips(
    'Common Voice 1, English development set',
    { repository: 'hys89/myrepo', commit: 'df4be595b08d930b3b7c2f21cf5b0e57cce5b12d' },
    /^asr\/cv-valid-dev\/(sample-\d+)\.mp3$/,
  ),
  singleClips(
    'Common Voice, English clips',
    { repository: 'fsta-fo/voice-age-prediction', commit: '566ecc904ed2a057f906d58606703c59ce1ad858' },
    /^mp3_files\/common_voice_en_(\d+)\.mp3$/,
  ),
  commands('bed, cat and happy', 'manashmandal/DeadSimpleSpeechRecognizer', '881b36a63bc9d449f60bc83ebcd2e7c5209a4761'),
  commands('other words', 'anshulgupta0803/isolated-speech-commands', 'ca8c2c8140f9866f9bb5e02c4c54b9aceb7d24ec'),
  {
    title: 'Mini LibriSpeech',
    credit: 'Panayotov, Chen, Povey and Khudanpur, 2015',
    licence: 'CC BY 4.0',
    origin: { repository: 'zhangrui0712/Voice-Age', commit: 'c13f844098b754edb9c60b8deb1aa586bc461d8a' },
    rules: [{ match: /train-clean-5\/(\d+)\/.+\.flac$/, to: 'speech/librispeech-$1/mini' }],
  },
  {
    title: 'speechocean762',
    credit: 'Zhang et al., 2021',
    licence: 'CC BY 4.0',
    origin: { repository: 'jimbozhang/speechocean762', commit: '613968e3b0b789fc33936fb5eba1973176ba7d11' },
    rules: [
      // Nine years old or younger, by the corpus's test/spk2age.
      {
        match: /^WAVE\/SPEAKER(1061|1404|1469|1503|2027|3014|3075|3631|0049|0094)\//,
        to: 'speech/child-$1/all',
        heldOut: 1,
      },
      { match: /^WAVE\/SPEAKER(\d+)\//, to: 'speech/speechocean-$1/all' },
    ],
  },
  {
    title: 'Picovoice coffee orders',
    credit: 'Picovoice',
    licence: 'Apache 2.0',
    origin: { repository: 'Picovoice/speech-to-intent-benchmark', commit: '47b1ca63afe4f08cb83e1f70fec16764879bd130' },
    // It names no speakers, so each clip stands as one, and none can be held out.
    rules: [{ match: /^data\/speech\/clean\/(\w+)-.+\.wav$/, to: 'speech/picovoice-$1/order' }],
  },
  {
    title: 'Picovoice wake words',
    credit: 'Picovoice',
    licence: 'Apache 2.0',
    origin: { repository: 'Picovoice/wake-word-benchmark', commit: '84919190fb1891bf0936dcb577d9268e467f876f' },
    // Single words from many throats stand in for a listener's short replies.
    rules: [{ match: /^audio\/(computer|jarvis|snowboy)\/([0-7]\w+)-.+\.wav$/, to: 'vocal/word/$1-$2' }],
  },
];
