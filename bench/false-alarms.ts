// The share of the speech that is flagged in real recordings with little or no overlap: each file and folder in --sounds.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { formatPercent } from '../src/labels/numbers.ts';
import { shareOf } from '../src/timeline/statistics.ts';
import { recordingsIn } from './support/references.ts';
import { isWanted, required } from './support/settings.ts';
import { loadSystems } from './support/systems.ts';
import { printTable } from './support/table.ts';

/** About Overtalk's own. At its usual 0.5 the peer finds far less of the true overlap. */
const PEER_THRESHOLD = 0.3;

const folder = required('sounds');
const systems = await loadSystems(PEER_THRESHOLD);
const rows: string[][] = [];
for (const name of readdirSync(folder).sort().filter(isWanted)) {
  const row = [name];
  for (const system of systems) {
    const results = await system.detectAll(recordingsIn(join(folder, name)));
    const [speech, overlap] = (['speechSeconds', 'overlapSeconds'] as const).map((field) =>
      results.reduce((sum, result) => sum + result[field], 0),
    );
    row.push(speech.toFixed(1), formatPercent(shareOf(overlap, speech), 2));
  }
  rows.push(row);
}
printTable(
  'False alarms',
  ['Recordings', ...systems.flatMap(({ name }) => [`${name} speech s`, `${name} flagged`])],
  rows,
);
