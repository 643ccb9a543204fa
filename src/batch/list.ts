// Lists of recordings, with a path per line.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { InputError, UsageError } from '../errors.ts';
import { readTextFile } from './text-file.ts';

const LINE_END = /[\r\n\0]+/;
/** A row of JSON, or the header of a Hugging Face table. */
const MANIFEST_ROW = /^\{.*[:,{]|(^|[,;\t])"?file_name"?([,;\t]|$)/i;

/**
 * The paths in a file, or in standard input for "-", each as soon as its line has come. A relative path is looked for
 * from the working folder, and then beside the list.
 */
export async function* followList(list: string): AsyncGenerator<string> {
  const manifest = new UsageError(`${list}: this is a manifest, and --list takes a path per line; use overtalk filter`);
  if (/\.(scp|jsonl?\.gz)$/i.test(list) || existsSync(join(list, 'wav.scp'))) throw manifest;
  let isFirst = true;
  for await (const line of list === '-' ? linesOfStandardInput() : readTextFile(list).split(LINE_END)) {
    // Spreadsheets and file managers put quotes around a path.
    const bare = line.trim().replace(/^"(.*)"$/, '$1');
    if (bare === '' || (line.trimStart().startsWith('#') && !existsSync(line))) continue;
    const candidates = [line, bare, ...(isAbsolute(bare) ? [] : [join(dirname(list), bare)])];
    const path = candidates.find((candidate) => existsSync(candidate));
    if (isFirst && path === undefined && MANIFEST_ROW.test(line.trim())) throw manifest;
    isFirst = false;
    yield path ?? bare;
  }
}

export async function readList(list: string): Promise<string[]> {
  const paths: string[] = [];
  for await (const path of followList(list)) paths.push(path);
  if (paths.length === 0) throw new InputError(list, 'the list names no recordings');
  return paths;
}

/** Not `readline`, which does not end a line at the NUL that `find -print0` writes. */
async function* linesOfStandardInput(): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    const lines = (rest + chunk).split(LINE_END);
    rest = lines.pop() as string;
    yield* lines;
  }
  yield rest;
}
