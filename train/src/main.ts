import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { refuseToOverwrite } from '../../src/batch/publish/guard.ts';
import { writeAtomically } from '../../src/batch/publish/output-file.ts';
import { reportFailure } from '../../src/cli/failure.ts';
import { parseCount, parseWhole } from '../../src/cli/parsers.ts';
import { UsageError } from '../../src/errors.ts';
import { readWeights } from '../../src/network/method.ts';
import { decodeModel, encodeModel } from '../../src/network/model.ts';
import { calibrate } from './calibration/calibrate.ts';
import { conversationsIn, type Labelled, monologuesIn } from './labelled.ts';
import { RECIPES } from './recipes.ts';
import { Simulator } from './simulation/simulator.ts';
import type { Recipe } from './training/recipe.ts';
import { holdOut, setOf, simulatedSet } from './training/validation.ts';

interface TrainOptions {
  out: string;
  recipe?: keyof typeof RECIPES;
  from?: string;
  conversations?: string;
  monologues?: string;
  validate?: string[];
  steps?: number;
  batch?: number;
  seed?: number;
  threads: number;
}

async function runTraining(corpus: string, options: TrainOptions): Promise<void> {
  const { out, recipe: name, threads, conversations, monologues, validate = [], ...changes } = options;
  const isTuning = Boolean(changes.from ?? conversations ?? monologues);
  const recipe: Recipe = { ...RECIPES[name ?? (isTuning ? 'tune' : 'quick')], ...changes };
  if (isTuning && name && !('from' in RECIPES[name]))
    throw new UsageError(`the recipe ${name} makes new networks; use tune`);
  if (recipe.task === 'speakers' && (conversations ?? monologues ?? validate[0]))
    throw new UsageError('the speaker network learns from the corpus alone, and is not validated');
  const file = recipe.from === undefined ? undefined : await readWeights(recipe.from);
  const start = file && decodeModel(file, recipe.task);
  refuseToOverwrite(
    recipe.learners.map(({ name }) => join(out, `${name}.bin`)),
    [recipe.from],
  );

  const sets = validate.map((folder) => setOf(folder, conversationsIn(folder)));
  const own: Labelled[] = [];
  for (const [folder, read] of [
    [conversations, conversationsIn],
    [monologues, monologuesIn],
  ] as const) {
    if (folder === undefined) continue;
    const { learned, heldOut } = await holdOut(read(folder));
    own.push(...learned);
    sets.push(setOf(`${folder} (held out)`, heldOut, true));
  }

  const [{ train }, { deviceName }] = await Promise.all([import('./training/train.ts'), import('./torch/tensor.ts')]);
  console.error(
    `Training ${recipe.learners.map(({ name }) => name).join(', ')} on the ${deviceName}. Reading ${corpus}…`,
  );
  const simulator = await Simulator.open(corpus, threads, { [recipe.task]: file?.bytes }, own);
  try {
    if (recipe.task === 'overlap') sets.unshift(await simulatedSet(simulator, recipe));
    await train({ recipe, simulator, folder: out, sets, start });
  } finally {
    await simulator.close();
  }
}

const program = new Command('trainer');

program
  .command('train')
  .description('Train on simulated conversation. Run it again to resume.')
  .argument('<corpus>', 'a folder with speech/ and turns/, and any of noise/, music/, vocal/ and rooms/')
  .requiredOption('--out <folder>', 'where the weights and the checkpoint go')
  .addOption(new Option('--recipe <name>', 'what to train (default: quick, or tune)').choices(Object.keys(RECIPES)))
  .option('--from <weights>', 'start from a bundled model or a weights file')
  .option('--conversations <folder>', 'also learn from these recordings and the labels beside them')
  .option('--monologues <folder>', 'also learn from these recordings, which have one talker')
  .option('--validate <folders...>', 'also judge by these labelled recordings, without learning from them')
  .option('--steps <count>', "in place of the recipe's", parseCount)
  .option('--batch <count>', "in place of the recipe's", parseCount)
  .option('--seed <number>', "in place of the recipe's", parseWhole)
  .option('--threads <count>', 'threads that simulate', parseCount, Math.max(1, availableParallelism() - 1))
  .action(runTraining);

program
  .command('calibrate')
  .description("Fit a model's scores, threshold and presets to labelled recordings. Its weights stay as they are.")
  .argument('<weights>', 'a file from `train`')
  .argument('<recordings>', 'a folder of real recordings, each with an RTTM and, if need be, a UEM')
  .requiredOption('--out <file>', 'where the calibrated model goes')
  .action(async (weights: string, recordings: string, { out }: { out: string }) => {
    refuseToOverwrite([out], [weights]);
    const model = await calibrate(await readWeights(weights), recordings);
    writeAtomically(out, encodeModel(model));
    const { calibration, threshold, presets } = model;
    console.log(JSON.stringify({ calibration, threshold, presets }));
  });

await program.parseAsync().catch(reportFailure);
