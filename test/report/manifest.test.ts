import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError, UsageError } from '../../src/errors.ts';
import { groupFiles } from '../../src/report/grouping.ts';
import { parseManifest } from '../../src/report/manifest.ts';

const FILES = ['corpus/a.wav', 'corpus/é b.mp3'];

const grouping = (text, files = FILES, column = 'year') =>
  groupFiles(files, [parseManifest(text, 'corpus/m.csv')], column);
const groupsOf = (text, files = FILES) => files.map((file) => grouping(text, files).groups.get(file));

test.each(
  Object.entries({
    clean: 'file,year\na.wav,2012\né b.mp3,2016\n',
    'semicolons, a BOM and CRLF': '\ufefffile;year;note\r\na.wav;2012;1,5\r\né b.mp3;2016;\r\n',
    'tabs and CR': 'year\tfile\r2012\ta.wav\r2016\té b.mp3',
    'other letter case': 'FILE,Year\nA.WAV,2012\nÉ B.mp3,2016',
    'empty rows and columns': '\n,,\n,file,year,\n,a.wav,2012,\n,,,\n\n,é b.mp3,2016,',
    'a title, with a comma and a stray quote': 'sep=;\n"Debates, by file;;\nFile\nfile;year\na.wav;2012\né b.mp3;2016',
    'quotes, spaces and a cell of two lines': '"file" , "year",note\n a.wav , 2012 ,"x\ny"\n"é b.mp3","2016",5" tape',
    'no extensions': 'file,year\na,2012\né b,2016',
    'longer paths': 'file,year\nC:\\me\\corpus\\a.wav,2012\n../corpus/é b.mp3,2016',
    'accents as macOS writes them': 'file,year\n./a.wav,2012\ne\u0301 b.mp3,2016',
    'a repeated header and row': 'file,year\na.wav,2012\nfile,year\na.wav,2012\né b.mp3,2016',
  }),
)('a manifest with %s', (_, text) => {
  expect(groupsOf(text)).toEqual(['2012', '2016']);
  expect(grouping(text).unusedRows).toEqual([]);
});

test('groups that differ in letter case are one, under the first spelling', () => {
  expect(groupsOf('file,year\na,Late\né b,LATE')).toEqual(['Late', 'Late']);
});

test('files of one name are told apart by folder, extension and case', () => {
  const files = [
    'corpus/a.wav',
    'corpus/x/a.wav',
    'corpus/x/a.mp3',
    'corpus/y/B.wav',
    'corpus/y/b.wav',
    'corpus/z/a.wav',
  ];
  const text = 'file,year\na.wav,1\nx/a.wav,2\nx/a,3\nB.wav,4\nb.wav,5\nw/a.wav,6';
  expect(groupsOf(text, files)).toEqual(['1', '2', '3', '4', '5', undefined]);
  expect(grouping(text, files).unusedRows).toEqual(['w/a.wav (line 7)']);
});

test('a manifest in each folder speaks of its own folder', () => {
  const manifests = [
    parseManifest('file,year\na,Late\nb,Late', 'x/m.csv'),
    parseManifest('File;Year\na;2\nc;LATE', 'y/m.csv'),
  ];
  const { groups, unusedRows } = groupFiles(['x/a.wav', 'y/a.wav', 'y/b.wav', 'y/c.wav'], manifests);
  expect(Object.fromEntries(groups)).toEqual({ 'x/a.wav': 'Late', 'y/a.wav': '2', 'y/c.wav': 'Late' });
  expect(unusedRows).toEqual(['b (x/m.csv, line 3)']);
  const rivals = ['1', '2'].map((year) => parseManifest(`file,year\na,${year}`, `${year}.csv`));
  expect(() => groupFiles(['a.wav'], rivals)).toThrow('2.csv: line 2: another manifest puts a.wav elsewhere');
});

test('the only column beside "file" needs no naming', () => {
  expect(groupFiles(FILES, [parseManifest('File,Host\na,Ann')]).column).toBe('Host');
  expect(() => groupFiles(FILES, [parseManifest('file,host,year')])).toThrow('it has host, year');
});

test.each([
  ['name,year\na.wav,1', 'no column is named "file"'],
  ['file,host\na.wav,1', 'no column is named "year"; it has host'],
  ['file,year,Year\na.wav,1,2', 'two columns are named "year"'],
  ['title\nfile,year\nsmith, ann.wav,1', 'line 3: more cells than columns'],
  ['file,year\n"a.wav,1\nb.wav,2', 'a quotation mark is out of place'],
  ['file,year\nx/a.wav,1\nX/a,2\nx/a.wav,3', 'lines 2 and 4 put x/a.wav in different groups'],
  ['file,year\na.wav,1', 'line 2: "a.wav" could be x/a.wav or y/a.wav'],
  ['file,year\nx/a.wav,Zo\ufffd', 'line 2: not UTF-8'],
])('%j is refused', (text, reason) => {
  expect(() => grouping(text, ['x/a.wav', 'y/a.wav'])).toThrow(`corpus/m.csv: ${reason}`);
});

test('any text gives groups or a message', () => {
  const piece = fc.constantFrom('file', 'year', 'a.wav', ',', ';', '"', '\n', '\r', ' ', '/', '..', '# ', '\0');
  const property = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    try {
      return grouping(`file,year\n${pieces.join('')}`).groups.size <= FILES.length;
    } catch (error) {
      return error instanceof InputError || error instanceof UsageError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
