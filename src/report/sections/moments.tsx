import { formatClock } from '../../labels/numbers.ts';
import { lengthOf } from '../../timeline/spans.ts';
import { percent } from '../charts/rows.tsx';
import type { Clips } from '../clips.ts';
import { MOMENT_SECONDS, type Moment } from '../moments.ts';
import { Name } from '../shared.tsx';
import type { Study } from '../study.ts';

export function Moments({ study, moments, clips }: { study: Study; moments: readonly Moment[]; clips?: Clips }) {
  const names = new Map(study.recordings.map(({ result, name }) => [result, name]));
  return (
    <section>
      <h2>The most heated moments</h2>
      <p class="lead">
        Stretches of {MOMENT_SECONDS} seconds with the most overlap.
        {clips && ` ${clips.urls.size} of ${moments.length} can be played, within a limit of ${clips.megabytes} MB.`}
      </p>
      <ol class="moments">
        {moments.map((moment, index) => (
          <MomentCard key={index} moment={moment} name={names.get(moment.result) ?? ''} url={clips?.urls.get(moment)} />
        ))}
      </ol>
    </section>
  );
}

function MomentCard({ moment, name, url }: { moment: Moment; name: string; url?: string }) {
  const share = (seconds: number) => percent(seconds / lengthOf(moment));
  const time = formatClock(Math.floor(moment.start), 0);
  const speakers = [...new Set(moment.segments.flatMap((segment) => segment.speakers ?? []))];
  return (
    <li class="card">
      <h3>
        <Name text={name} />
      </h3>
      <p>{`At ${time} · ${moment.overlapSeconds.toFixed(1)} s of overlap`}</p>
      {speakers.length > 0 && (
        <p>
          <Name text={speakers.join(', ')} />
        </p>
      )}
      <svg class="strip" aria-hidden="true">
        {moment.segments.map((segment) => (
          <rect
            key={segment.start}
            x={share(segment.start - moment.start)}
            width={share(lengthOf(segment))}
            height="100%"
          />
        ))}
      </svg>
      {/* biome-ignore lint/a11y/useMediaCaption: there is no transcript. */}
      {url && <audio controls preload="metadata" src={url} aria-label={`${name} at ${time}`} />}
    </li>
  );
}
