import { decodeBase64 } from '#base64';
import { UsageError } from '../errors.ts';
import type { Detector, Method } from '../timeline/detector.ts';
import { BUNDLED_MODELS } from './generated/models.ts';
import { readStoredModel } from './model.ts';
import { neuralDetectors } from './overlap-detector.ts';

const loaded = new Map<string, () => Detector>();

export const neural: Method = async ({ model = 'default' }) => {
  if (typeof model !== 'string') return neuralDetectors(readStoredModel(model, 'overlap'));
  const detectors = loaded.get(model) ?? (await loadBundled(model));
  loaded.set(model, detectors);
  return detectors;
};

async function loadBundled(name: string): Promise<() => Detector> {
  const load = BUNDLED_MODELS.get(name);
  if (!load) {
    throw new UsageError(
      `unknown model "${name}"; choose from ${[...BUNDLED_MODELS.keys()].join(', ')}, or give a path such as ./${name}`,
    );
  }
  const { base64 } = await load();
  return neuralDetectors(readStoredModel({ name, bytes: decodeBase64(base64) }, 'overlap'));
}
