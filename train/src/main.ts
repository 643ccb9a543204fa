import { availableParallelism } from 'node:os';
import { Command, Option } from 'commander';
import { readStoredFile } from '../../src/audio/platform/node.ts';
import { refuseToOverwrite } from '../../src/batch/publish/guard.ts';
import { writeAtomically } from '../../src/batch/publish/output-file.ts';
import { reportFailure } from '../../src/cli/failure.ts';
import { parseCount, parseWhole } from '../../src/cli/parsers.ts';
import { encodeModel } from '../../src/network/model.ts';
import { megaflops } from '../../src/network/shape.ts';
import { calibrate } from './calibration/calibrate.ts';
import { shapeOf } from './network/shape.ts';
import { RECIPES } from './recipes.ts';
import { Simulator } from './simulation/simulator.ts';
import type { Recipe } from './training/recipe.ts';

interface TrainOptions {
  out: string;
  recipe: keyof typeof RECIPES;
  steps?: number;
  batch?: number;
  seed?: number;
  threads: number;
}

const program = new Command('trainer');

program
  .command('train')
  .description('Train on simulated conversation. Run it again to resume.')
  .argument('<corpus>', 'a folder with speech/ and turns/, and any of noise/, music/, vocal/ and rooms/')
  .requiredOption('--out <folder>', 'where the weights and the checkpoint go')
  .addOption(new Option('--recipe <name>', 'what to train').choices(Object.keys(RECIPES)).default('quick'))
  .option('--steps <count>', "in place of the recipe's", parseCount)
  .option('--batch <count>', "in place of the recipe's", parseCount)
  .option('--seed <number>', "in place of the recipe's", parseWhole)
  .option('--threads <count>', 'threads that simulate', parseCount, Math.max(1, availableParallelism() - 1))
  .action(async (corpus: string, { out, recipe: name, threads, ...changes }: TrainOptions) => {
    const [{ train }, { deviceName }] = await Promise.all([import('./training/train.ts'), import('./torch/tensor.ts')]);
    const recipe: Recipe = { ...RECIPES[name], ...changes };
    const sizes = recipe.learners.map(
      ({ name, outline }) => `${name} (${Math.round(megaflops(shapeOf(recipe.task, outline)))} MFLOP/s)`,
    );
    console.error(`Training ${sizes.join(', ')} on the ${deviceName}. Reading ${corpus}…`);
    const simulator = await Simulator.open(corpus, threads);
    try {
      await train(recipe, simulator, out);
    } finally {
      await simulator.close();
    }
  });

program
  .command('calibrate')
  .description("Fit a model's scores, threshold and presets to labelled recordings. Its weights stay as they are.")
  .argument('<weights>', 'a file from `train`')
  .argument('<recordings>', 'a folder of real recordings, each with an RTTM and, if need be, a UEM')
  .requiredOption('--out <file>', 'where the calibrated model goes')
  .action(async (weights: string, recordings: string, { out }: { out: string }) => {
    refuseToOverwrite([out], [weights]);
    const model = await calibrate(await readStoredFile(weights), recordings);
    writeAtomically(out, encodeModel(model));
    const { calibration, threshold, presets } = model;
    console.log(JSON.stringify({ calibration, threshold, presets }));
  });

await program.parseAsync().catch(reportFailure);
