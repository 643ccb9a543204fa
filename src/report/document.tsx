import { renderMarkup } from './charts/svg.tsx';
import type { Clips } from './clips.ts';
import { script, scriptHash, style } from './generated/assets.ts';
import type { Moment } from './moments.ts';
import { Courses } from './sections/courses.tsx';
import { Moments } from './sections/moments.tsx';
import { MoreOrLonger } from './sections/more-or-longer.tsx';
import { People } from './sections/people.tsx';
import { Shares } from './sections/shares.tsx';
import { Tables } from './sections/tables.tsx';
import { Headline } from './shared.tsx';
import type { Note, Study } from './study.ts';
import { formatDuration, formatWhole } from './wording.ts';

/** The browser itself then refuses any request, and any script but ours. */
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src data:; script-src '${scriptHash}'`;

/** A longer list of notes starts folded. */
const OPEN_ITEMS = 5;

interface Contents {
  title: string;
  study: Study;
  moments: readonly Moment[];
  clips?: Clips;
}

export function renderDocument({ title, study, moments, clips }: Contents): string {
  const { total, groups, settings, notes } = study;
  const counted = (count: number, noun: string) => `${formatWhole(count)} ${noun}${count === 1 ? '' : 's'}`;
  const facts = [
    counted(total.results.length, 'recording') + (groups.length > 0 ? ` in ${counted(groups.length, 'group')}` : ''),
    `${formatDuration(total.duration)} of audio`,
    `${formatDuration(total.speechSeconds)} of speech`,
  ];
  return `<!doctype html>${renderMarkup(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <header>
          <p class="brand">Overtalk</p>
          <h1>{title}</h1>
          <p class="lead">{facts.map((fact) => fact.replaceAll(' ', '\u00a0')).join(' · ')}</p>
        </header>
        <main>
          <Headline figures={total} />
          <Notes notes={notes} />
          <People study={study} />
          <Shares study={study} />
          {total.overlaps > 0 && (
            <>
              <MoreOrLonger study={study} />
              <Courses study={study} />
              <Moments study={study} moments={moments} clips={clips} />
            </>
          )}
          <Tables study={study} />
        </main>
        <footer>
          <p>
            Overlap is the time in which two or more people speak at once, as a share of the time in which anybody
            speaks. It was detected automatically ({settings.join('; ')}).
            {groups.length > 0 && ' Intervals show how the recordings vary, and leave out the detector’s own errors.'}
          </p>
          <p>{clips?.urls.size ? 'This file holds audio from the recordings.' : 'This file holds no audio.'}</p>
        </footer>
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>,
  )}\n`;
}

function Notes({ notes }: { notes: readonly Note[] }) {
  if (notes.length === 0) return null;
  return (
    <aside class="notice" aria-label="Notes on the inputs">
      {notes.map(({ heading, items }) => (
        <details key={heading} open={items.length <= OPEN_ITEMS}>
          <summary>{`${heading} (${formatWhole(items.length)})`}</summary>
          <ul>
            {items.map((item) => (
              <li key={item}>{item}</li>
            ))}
          </ul>
        </details>
      ))}
    </aside>
  );
}
