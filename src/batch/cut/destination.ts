import type { Span } from '../../timeline/types.ts';
import { realPathOf } from '../find/inputs.ts';
import type { Source } from '../find/recordings.ts';
import { Drafts } from '../publish/drafts.ts';
import { refuseToReplace } from '../publish/guard.ts';

/** A stretch to keep. With `channel`, only that person's own channel is written. */
export interface Stretch extends Span {
  readonly speaker?: string;
  readonly channel?: number;
}

/** A WAV file to write: stretches of one recording, joined. It is written at `draft`, and ends up at `name`. */
export interface PlannedFile {
  readonly name: string;
  readonly draft: string;
  readonly spans: readonly Stretch[];
}

/** Where `cut` puts its files, and how it keeps track of them. It is locked until it is closed. */
export interface Destination {
  plan(source: Source, spans: readonly Stretch[]): PlannedFile[];
  /** Moves a recording's files into place, or none of them if one may not replace what is there. */
  publish(source: Source, files: readonly PlannedFile[]): void;
  close(): void;
}

export function singleFile(name: string, force?: boolean): Destination {
  const target = realPathOf(name);
  const drafts = new Drafts(target);
  return {
    plan: (_, spans) => [{ name, draft: drafts.newPath(), spans }],
    publish(_, [{ draft }]) {
      refuseToReplace(name, { author: 'cut', force }, draft);
      drafts.publish(draft, target, 'cut');
    },
    close: () => drafts.close(),
  };
}
