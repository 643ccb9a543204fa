import { createHash } from 'node:crypto';
import { basename, dirname, extname } from 'node:path';
import type { FileTree, Rule, Source } from './source.ts';

/** One file of the corpus, and the source's files that it is made from. */
export interface Output {
  /** Such as `training/speech/cv-0a1b/en.opus`. */
  path: string;
  /** `speech`, `vocal`, `noise`, `music`, `rooms` or `turns`. */
  kind: string;
  clips: string[];
  maxSeconds: number;
}

/** Common Voice's ids are 128 hex digits; this many tell thousands of speakers apart. */
const SPEAKER_ID_LENGTH = 10;

export function planOutputs(source: Source, tree: FileTree): Output[] {
  const speakers = source.speakerTables && readSpeakers(tree, source.speakerTables);
  const outputs = new Map<string, Output>();
  for (const clip of tree.paths) {
    const rule = source.rules.find(({ match }) => match.test(clip));
    const speaker = speakers ? speakers.get(basename(clip)) : '';
    if (!rule || speaker === undefined) continue;
    const name = expand(rule.to, rule, clip, speaker);
    const kind = name.slice(0, name.indexOf('/'));
    const group = rule.group ? expand(rule.group, rule, clip, speaker) : kind === 'speech' ? dirname(name) : name;
    const side = hashToUnit(group) < (rule.heldOut ?? 0) ? 'held-out' : 'training';
    const path = `${side}/${name}${source.origin === 'base' || kind === 'turns' ? extname(clip) : kind === 'rooms' ? '.flac' : '.opus'}`;
    const output = outputs.get(path) ?? { path, kind, clips: [], maxSeconds: rule.maxSeconds ?? Infinity };
    output.clips.push(clip);
    outputs.set(path, output);
  }
  return [...outputs.values()];
}

function expand(template: string, rule: Rule, clip: string, speaker: string): string {
  const groups = rule.match.exec(clip) ?? [];
  return template
    .replace('{speaker}', speaker)
    .replace(/\$(\d)/g, (_, index) => (groups[Number(index)] ?? '').replace(/[^\w-]+/g, '_'));
}

function readSpeakers(tree: FileTree, tables: RegExp): Map<string, string> {
  const texts = tree.read(tree.paths.filter((path) => tables.test(path)));
  const rows = texts.flatMap((text) => text.toString().split('\n')).map((line) => line.split('\t'));
  return new Map(rows.map(([speaker = '', file = '']) => [file, speaker.slice(0, SPEAKER_ID_LENGTH)]));
}

/** A name's fixed place in [0, 1), so that a speaker falls on the same side whichever source they come from. */
function hashToUnit(name: string): number {
  return createHash('sha256').update(name).digest().readUInt32BE() / 2 ** 32;
}
