import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WebVTTParser } from 'webvtt-parser';
import ENTITIES from 'webvtt-parser/html-entities.json' with { type: 'json' };
import { InputError } from '../../src/errors.ts';
import { readLabels } from '../../src/labels/labels.ts';
import { markTranscript } from '../../src/labels/transcripts/mark.ts';
import { OTHER, RESULT } from './examples.ts';

// Ann speaks from 1 to 4 s and from 7 to 9 s, and Bo from 3 to 6 s.
const NAMED = {
  ...RESULT,
  segments: [{ start: 3, end: 4, score: 1, speakers: ['Ann', 'Bo'] }],
  turns: [
    { start: 1, end: 4, speaker: 'Ann' },
    { start: 3, end: 6, speaker: 'Bo' },
    { start: 7, end: 9, speaker: 'Ann' },
  ],
};
const MIX = { ...NAMED, segments: [{ start: 3, end: 4, score: 1 }], turns: undefined };
const turnsIn = (text, file = 'a') =>
  [...readLabels(text, file).values()][0].map((turn) => Object.values(turn).join(' '));

describe("Whisper's JSON", () => {
  const first = [
    { word: 'so', start: 1, end: 2 },
    { word: '2016' },
    { word: 'we', start: 2.5, end: 3.5 },
    { word: 'go', start: 3.5, end: 3.5 },
  ];
  const second = [
    { word: 'no', start: 3.6, end: 3.9 },
    { word: 'wait', start: 4, end: 6.4 },
  ];
  const WHISPERX = {
    segments: [
      { start: 1, end: 3.5, text: 'so 2016 we go', words: first },
      { start: 3.6, end: 6.4, text: 'no wait', words: second },
    ],
    word_segments: [...first, ...second],
    language: 'en',
  };

  test('each timed word and segment gets its share of overlap, and its speaker', () => {
    const { segments, word_segments } = JSON.parse(markTranscript(JSON.stringify(WHISPERX), NAMED));
    expect(segments).toMatchObject([
      { overlap: 0.2, speaker: 'Ann' },
      { overlap: 0.1429, speaker: 'Bo' },
    ]);
    expect(word_segments.map(({ overlap, speaker }) => [overlap, speaker])).toEqual([
      [0, 'Ann'],
      [undefined, undefined],
      [0.5, 'Ann'],
      [1, 'Ann'],
      [1, 'Bo'],
      [0, 'Bo'],
    ]);
    expect(segments.flatMap(({ words }) => words)).toEqual(word_segments);
  });

  test('a word between turns goes to the nearest', () => {
    const words = [0.2, 6.2, 6.8, 60].map((start) => ({ start, end: start + 0.1 }));
    const marked = JSON.parse(markTranscript(JSON.stringify({ words }), NAMED));
    expect(marked.words.map(({ speaker }) => speaker)).toEqual(['Ann', 'Bo', 'Ann', 'Ann']);
  });

  test("all else stays as it was, down to Python's NaN, 1.0 and escapes", () => {
    const text =
      '\ufeff{"segments": [{"id": 12345678901234567890, "start": 3.0, "end": 5.0, "text": "\\u00e9: NaN,", "score": NaN}]}\r\n';
    expect(markTranscript(text, MIX)).toBe(text.replace('NaN}', 'NaN, "overlap": 0.5}'));
  });

  test.each([0, 2, '\t'])('new fields follow an indentation of %j, and a second run changes nothing', (indent) => {
    const marked = markTranscript(JSON.stringify(WHISPERX, null, indent), NAMED);
    expect(marked).toBe(JSON.stringify(JSON.parse(marked), null, indent));
    expect(markTranscript(marked, NAMED, { replaceSpeakers: true })).toBe(marked);
  });

  test("the transcript's own speakers stay unless they are to be replaced", () => {
    const text = '{"segments":[{"start":1,"end":2,"speaker":"Cy"},{"start":5,"end":6}]}';
    const speakers = (options) =>
      JSON.parse(markTranscript(text, NAMED, options)).segments.map(({ speaker }) => speaker);
    expect(speakers()).toEqual(['Cy', undefined]);
    expect(speakers({ replaceSpeakers: true })).toEqual(['Ann', 'Bo']);
  });

  test.each([
    ['a list of segments', '[{"start":3,"end":5}]'],
    ['whisper.cpp', '{"transcription":[{"timestamps":{"from":"00:00:03,000"},"offsets":{"from":3000,"to":5000}}]}'],
    ['Hugging Face', '{"chunks":[{"timestamp":[3,5]},{"timestamp":[5,null]}]}'],
  ])('%s', (_, text) => expect(markTranscript(text, MIX).match(/,"overlap":[\d.]+/g)).toEqual([',"overlap":0.5']));

  test('a faulty word is named, and costs the others nothing', () => {
    const text = '{"words": [\n{"start": 5, "end": 4},\n{"start": "soon", "end": 4},\n{"start": 3, "end": 4}]}';
    const faults = [];
    const marked = markTranscript(text, MIX, { file: 'a.json', onFault: ({ message }) => faults.push(message) });
    expect(JSON.parse(marked).words.map(({ overlap }) => overlap)).toEqual([undefined, undefined, 1]);
    expect(faults).toEqual([
      'a.json: line 2, column 1: the end comes before the start',
      'a.json: line 3, column 1: a time is not a number of seconds',
    ]);
    expect(() => markTranscript(text, MIX)).toThrow(/line 2/);
    expect(() => markTranscript(text.slice(0, 40), MIX)).toThrow(/line 3, column \d+: not valid JSON/);
    expect(() => markTranscript('{"text": "hello"}', MIX)).toThrow(/no "segments" or "words"/);
  });

  test('as a diarization, runs of words are turns', () => {
    expect(turnsIn(markTranscript(JSON.stringify(WHISPERX), NAMED))).toEqual(['1 2 Ann', '2.5 3.5 Ann', '3.6 6.4 Bo']);
    expect(() => turnsIn(JSON.stringify(WHISPERX))).toThrow('a: this transcript names no speakers');
  });
});

const SRT =
  '1\n00:00:01,000 --> 00:00:02,000\nso\n\n2\n00:00:03,500 --> 00:00:05,500 X1:0\n<i>no,</i>\n42\n\n3\n00:00:07,000 --> 00:00:08,000\na --> b\n';
const VTT =
  'WEBVTT - talk\n\nSTYLE\n::cue { color: red }\n\n00:01.000 --> 00:02.000\nso\n\nNOTE kept\n\nsecond\n00:03.500 --> 00:05.500 line:0\nno &amp; wait\n';

describe('subtitles', () => {
  test.each([
    ['as it is', (text) => text],
    ['CRLF and a byte-order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['no empty lines', (text) => text.replaceAll('\n\n', '\n')],
    ['decimal points, and more empty lines', (text) => text.replace(/,(\d{3})/g, '.$1').replaceAll('\n\n', '\n\n \n')],
  ])('SRT, %s, gains only marks and names', (_, vary) => {
    expect(markTranscript(vary(SRT), MIX)).toBe(vary(SRT.replace('42', '42 [overlap 25%]')));
    const named = SRT.replace('so', '[Ann]: so').replace('<i>', '[Bo]: <i>').replace('a -->', '[Ann]: a -->');
    expect(markTranscript(vary(SRT), NAMED)).toBe(vary(named.replace('42', '42 [overlap 25%: Bo over Ann]')));
  });

  test("WebVTT gains voice tags that the W3C's parser reads, whatever the names", () => {
    const marked = markTranscript(VTT, RESULT);
    const { cues, errors } = new WebVTTParser(ENTITIES).parse(marked);
    expect(errors).toEqual([]);
    expect(cues.map(({ tree }) => tree.children.map(({ name }) => name))).toEqual([['v'], ['v']]);
    expect(cues[1].tree.children[0].children[0].value).toBe(`no & wait [overlap 25%: ${OTHER} over Zoë]`);
    expect(marked.replace(/<v .*?>| \[overlap.*/g, '')).toBe(VTT);
    expect(turnsIn(marked)).toEqual(['1 2 Zoë', `3.5 5.5 ${OTHER}`]);
  });

  test.each([SRT, VTT])('a second run replaces the marks of the first', (text) => {
    const again = markTranscript(markTranscript(text, RESULT), NAMED, { replaceSpeakers: true });
    expect(again).toBe(markTranscript(text, NAMED));
  });

  test('a faulty cue is named, and costs the others nothing', () => {
    const faults = [];
    const text = SRT.replace('00:00:02,000', '00:00:0x').replace('00:00:08', '00:00:06');
    expect(markTranscript(text, MIX, { onFault: ({ reason }) => faults.push(reason) })).toContain('42 [overlap 25%]');
    expect(faults).toEqual([
      expect.stringMatching(/^line 2: expected times/),
      'line 11: the end comes before the start',
    ]);
  });

  test('so does a faulty cue in a diarization', () => {
    const text = markTranscript(SRT, NAMED).replace('00:00:02,000', 'soon');
    const turns = readLabels(text, 'a.srt', { onFault() {} }).get('a');
    expect(turns.map(({ speaker }) => speaker)).toEqual(['Bo', 'Ann']);
    expect(() => readLabels(text, 'a.srt')).toThrow(/a.srt: line 2/);
  });

  const cuesOf = (texts) =>
    `WEBVTT\n${texts.map((text, at) => `\n00:00:0${at}.000 --> 00:00:0${at + 1}.000\n${text}\n`).join('')}`;

  test.each([
    ['Teams', ['<v Lee, Ren&#233;>Note: hello</v>', '<v.loud Bo>Hi</v>'], ['0 1 Lee, René', '1 2 Bo']],
    [
      'Zoom',
      ['Ann Lee (she/her): so: yes', 'the point is: no', 'iPhone: hi'],
      ['0 1 Ann Lee (she/her)', '1 2 Ann Lee (she/her)', '2 3 iPhone'],
    ],
    ['WhisperX', ['[SPEAKER_00]: so', '[SPEAKER_01]: no'], ['0 1 SPEAKER_00', '1 2 SPEAKER_01']],
    [
      'captions',
      ['&gt;&gt; ANN: so', 'at 10:30', 'Note: this', 'well', '- BO: no'],
      ['0 1 ANN', '1 2 ANN', '2 3 ANN', '3 4 ANN', '4 5 BO'],
    ],
    ['Chinese', ['小明：你好', '小红：你好'], ['0 1 小明', '1 2 小红']],
    ['two people in a cue', ['<v A>yes<v B>now'], ['0 0.5 A', '0.5 1 B']],
  ])('speakers as in %s', (_, texts, turns) => expect(turnsIn(cuesOf(texts))).toEqual(turns));
});

test('a damaged transcript gains only marks, or gets a one-line error', () => {
  const json = '{"segments": [{"start": 3, "end": 5, "words": [{"start": 3, "end": 4, "word": "a"}]}]}';
  const insertion = fc.constantFrom('', '\n', '\n\n', '"', '-->', ':', '{', '}', '[', ',', '9', 'null', '<v ');
  const edits = fc.array(fc.tuple(fc.nat(130), fc.nat(6), insertion), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(SRT, VTT, json), edits, (valid, changes) => {
    const text = changes.reduce((old, [at, cut, added]) => old.slice(0, at) + added + old.slice(at + cut), valid);
    try {
      return (
        markTranscript(text, MIX, { onFault() {} }).replace(/ \[overlap \d+%\]|, ?"overlap" ?: ?[\d.]+/g, '') === text
      );
    } catch (error) {
      return error instanceof InputError && !error.message.includes('\n');
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
