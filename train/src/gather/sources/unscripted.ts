import type { Rule, Source } from '../source.ts';

const SERIES = 'in Multi-CAST, edited by Haig and Schnell, 2023';

/** `speakers` gives each narrator's texts as a pattern, from the corpus's cldf/texts.csv. */
function narratives(language: string, credit: string, repository: string, commit: string, speakers: string[]): Source {
  const rules = speakers.map(
    (texts, index): Rule => ({
      match: new RegExp(`^cldf/media/mc_[a-z]+_(${texts})\\.mp3$`),
      to: `speech/narrative-${language.toLowerCase()}${index + 1}/$1`,
    }),
  );
  const origin = { repository: `Multi-CAST/${repository}`, commit };
  return { title: `Multi-CAST ${language}`, credit: `${credit}, ${SERIES}`, licence: 'CC BY 4.0', origin, rules };
}

/** People who talk without a script, most of them recorded in the field. */
export const UNSCRIPTED: Source[] = [
  {
    ...narratives('Persian', 'Adibifar', 'mcpersian', '4e84800521deb3476f7da811b3ee398170b9c0d6', []),
    rules: [
      { match: /^cldf\/media\/mc_persian_(g\d)-(\w)-(\d+)\.mp3$/, to: 'speech/retelling-$1$2$3/all', heldOut: 0.3 },
    ],
  },
  narratives('Jinghpaw', 'Kurabe', 'mcjinghpaw', 'b0fcb6e616475ac7675ba7d7f3d90ecd01db87cd', [
    'chyeju|dwi|galang|hkaili|hpaji|nchyang|nga|shanngayi',
    'ganu',
    'manau|natga',
  ]),
  narratives('Nafsan', 'Thieberger and Brickell', 'mcnafsan', '85c4740d6ac0940692f00de297302c9e18ffbcd5', [
    'kori|lelep',
    'lisau|litog|taapes',
    'maal|nmatu|tafra',
    'ntwam',
  ]),
  narratives('Arta', 'Kimoto', 'mcarta', '086f4498578f6961880e6794a16abcd57dd127d9', [
    'alisiya|husband|typhoon',
    'arsenyo|hapon|marry',
    'child|delia|disubu|swateng|udulan',
  ]),
  narratives('Sanzhi', 'Forker and Schiborr', 'mcsanzhi', '53063f36af15addc50655c096ba48c62bd46ce65', [
    'asabali|mill',
    'bazhuk|dragon|patima',
    'kurban|tape',
    'ramazan',
  ]),
  narratives('Matukar', 'Barth, Davey and Matheas', 'mcmatukar', '1c5672994005d1f169c49fa95a93ecb913a90a83', [
    'fishing',
    'kadagoi',
  ]),
  narratives('Kalamang', 'Visser', 'kalamang', '16083961936646d89e380dce7955628dfebc266f', [
    'kasuari|keluer|pitiskiet|yardakdak',
    'kuawi',
    'monyet',
  ]),
  narratives(
    'Tabasaran',
    'Bogomolova, Ganenkov and Schiborr',
    'mctabasaran',
    'a19172bf5208db1863d207cd9813522622aaef40',
    ['naz'],
  ),
  {
    title: 'APiCS texts',
    credit: 'Michaelis, Maurer, Haspelmath and Huber (editors), 2013',
    licence: 'CC BY 4.0',
    origin: { repository: 'cldf-datasets/apics', commit: '0ee22eaa135186d8cc4936ed6bbbbeb0640f0c93' },
    rules: [{ match: /^cldf\/Survey\/(\d+)_gt\.mp3$/, to: 'speech/creole-$1/text', heldOut: 0.25 }],
  },
];
