// Praat's TextGrid. The long and the short text form hold the same strings and numbers in the same order, and
// everything else in either is comment.
import { InputError } from '../errors.ts';
import { byTime, subtract } from '../timeline/spans.ts';
import type { OutputFormat } from './format.ts';
import { checkedSpan, LineError, lineAt, parseDecimal } from './lines.ts';
import { type Tier, tiersOf } from './tiers.ts';

const TOKEN = /"[^"]*"|!.*|<exists>|(?<![^\s=])[-+]?\.?\d[^\s"]*/g;

/** Hands out a file's values in order. */
class Values {
  readonly #text: string;
  readonly #pattern = new RegExp(TOKEN);
  #position = 0;

  constructor(text: string) {
    this.#text = text;
  }

  get line(): number {
    return lineAt(this.#text, this.#position);
  }

  next(): string {
    for (let match = this.#pattern.exec(this.#text); match; match = this.#pattern.exec(this.#text)) {
      this.#position = match.index;
      if (!match[0].startsWith('!')) return match[0];
    }
    throw new LineError('the TextGrid is cut short');
  }

  number(): number {
    const value = parseDecimal(this.next());
    if (Number.isNaN(value)) throw new LineError('expected a number');
    return value;
  }

  string(): string {
    const first = this.next();
    if (!first.startsWith('"')) throw new LineError('expected text in double quotes');
    // A doubled quote stands for one, and reads as two strings with nothing between them.
    const parts = [first];
    while (this.#text[this.#pattern.lastIndex] === '"') parts.push(this.next());
    return parts.map((part) => part.slice(1, -1)).join('"');
  }

  expectEnd(): void {
    const rest = this.#text.slice(this.#pattern.lastIndex);
    if (/"IntervalTier"|text\s*=/.test(rest)) throw new LineError('the TextGrid holds more than its sizes say');
  }
}

export const isTextGrid = (text: string): boolean =>
  /^(ooBinaryFile|.*"(ooTextFile|Praat chronological))/m.test(text.slice(0, 1000));

/** The interval tiers, without their empty intervals. `file` is for errors. */
export function readTextGrid(text: string, file = 'TextGrid'): Tier[] {
  const header = /"ooTextFile( short)?"[^"]*"TextGrid"/.exec(text.slice(0, 1000));
  if (!header) throw new InputError(file, 'not a TextGrid in text form; in Praat, choose "Save as text file"');
  const bodyStart = header.index + header[0].length;
  const values = new Values(text.slice(0, bodyStart).replace(/\S/g, ' ') + text.slice(bodyStart));
  try {
    return readTiers(values);
  } catch (error) {
    throw error instanceof LineError ? new InputError(file, `line ${values.line}: ${error.message}`) : error;
  }
}

function readTiers(values: Values): Tier[] {
  const skipTimeDomain = () => [values.number(), values.number()];
  skipTimeDomain();
  if (values.next() !== '<exists>') throw new LineError('expected "tiers? <exists>"');
  const tiers: Tier[] = [];
  for (let tiersLeft = values.number(); tiersLeft > 0; tiersLeft--) {
    const hasIntervals = values.string() === 'IntervalTier';
    const tier: Tier = { name: values.string().trim(), intervals: [] };
    skipTimeDomain();
    for (let left = values.number(); left > 0; left--) {
      const start = values.number();
      const span = checkedSpan(start, hasIntervals ? values.number() : start);
      const text = values.string().trim();
      if (text !== '') tier.intervals.push({ ...span, text });
    }
    if (hasIntervals) tiers.push(tier);
  }
  values.expectEnd();
  return tiers;
}

/** Praat refuses a TextGrid that has no length. */
const MIN_DURATION = 0.001;

const quote = (text: string): string => `"${text.replaceAll('"', '""')}"`;

function writeTier({ name, intervals }: Tier, tierIndex: number, duration: number): string {
  // A tier covers the whole recording, so the gaps are intervals too.
  const gaps = subtract([{ start: 0, end: duration }], intervals).map((gap) => ({ ...gap, text: '' }));
  const entries = [...intervals, ...gaps].sort(byTime).map(
    ({ start, end, text }, index) => `        intervals [${index + 1}]:
            xmin = ${start}
            xmax = ${end}
            text = ${quote(text)}
`,
  );
  return `    item [${tierIndex + 1}]:
        class = "IntervalTier"
        name = ${quote(name)}
        xmin = 0
        xmax = ${duration}
        intervals: size = ${entries.length}
${entries.join('')}`;
}

export const textgrid: OutputFormat = {
  title: 'Praat TextGrid',
  extension: '.TextGrid',
  mediaType: 'text/plain',
  shareable: false,
  write(result, { regions } = {}) {
    const tiers = tiersOf(result, regions);
    const duration = Math.max(MIN_DURATION, result.duration, ...tiers.map((tier) => tier.intervals.at(-1)?.end ?? 0));
    return `File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = ${duration}
tiers? <exists>
size = ${tiers.length}
item []:
${tiers.map((tier, index) => writeTier(tier, index, duration)).join('')}`;
  },
};
