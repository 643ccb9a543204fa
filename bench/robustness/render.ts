import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { writeRttm } from '../../src/labels/rttm.ts';
import { Random } from '../../src/random.ts';
import { byTime } from '../../src/timeline/spans.ts';
import { cached } from '../support/cache.ts';
import type { Condition } from './conditions.ts';
import { hiss } from './effects.ts';
import { Material } from './material.ts';
import { RATE } from './signal.ts';

const CLIPS = 10;

/** The cached folder of a condition's clips, as WAV and RTTM. */
export function renderCondition(condition: Condition, folders: { data: string; corpus: string }): Promise<string> {
  return cached(`robustness/${condition.name}`, async (folder) => {
    mkdirSync(folder);
    for (let clip = 0; clip < CLIPS; clip++) {
      const material = new Material(folders, new Random(...Buffer.from(condition.name), clip));
      let { samples, turns } = await condition.scene(material);
      for (const effect of [hiss, ...condition.effects]) samples = await effect(samples, material);
      const name = `${condition.name}-${clip}`;
      writeFileSync(join(folder, `${name}.wav`), encodeWav({ samples, sampleRate: RATE }));
      writeFileSync(join(folder, `${name}.rttm`), writeRttm(name, turns.toSorted(byTime)));
    }
  });
}
