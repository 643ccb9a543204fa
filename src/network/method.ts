import { decodeBase64 } from '#base64';
import { readStoredFile } from '#platform';
import { UsageError } from '../errors.ts';
import type { StoredFile, StoredInput } from '../stored-file.ts';
import type { DetectorOptions, Method } from '../timeline/detector.ts';
import { BUNDLED_MODELS } from './generated/models.ts';
import { readStoredModel } from './model.ts';
import { type NeuralDetectors, neuralDetectors } from './overlap-detector.ts';

const loaded = new Map<string, NeuralDetectors>();

export const neural: Method = ({ model }) => loadNetworks(model, { withSpeakers: false });

/** With speakers, the detectors also run the speaker network, on the same features. */
export async function loadNetworks(
  model: DetectorOptions['model'] = 'default',
  { withSpeakers }: { withSpeakers: boolean },
): Promise<NeuralDetectors> {
  const load = async () =>
    neuralDetectors(
      readStoredModel(await readWeights(model), 'overlap'),
      withSpeakers ? readStoredModel(await readWeights('speakers'), 'speakers') : undefined,
    );
  if (!isName(model)) return load();
  const key = `${model} ${withSpeakers}`;
  const detectors = loaded.get(key) ?? (await load());
  loaded.set(key, detectors);
  return detectors;
}

const isName = (model: StoredInput): model is string => typeof model === 'string' && /^[\w-]+$/.test(model);

/** A bundled model by its name, or any other weights. */
export async function readWeights(name: StoredInput): Promise<StoredFile> {
  if (!isName(name)) return readStoredFile(name);
  const load = BUNDLED_MODELS.get(name);
  if (!load)
    throw new UsageError(`unknown model "${name}"; choose from default, fast, or give a path such as ./${name}`);
  return { name, bytes: decodeBase64((await load()).base64) };
}
