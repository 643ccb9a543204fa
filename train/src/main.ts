import { availableParallelism } from 'node:os';
import { Command, Option } from 'commander';
import { reportFailure } from '../../src/cli/failure.ts';
import { parseCount, parseWhole } from '../../src/cli/parsers.ts';
import { megaflops } from '../../src/detectors/neural/shape.ts';
import { shapeOf } from './network/shape.ts';
import { RECIPES } from './recipes.ts';
import { Simulator } from './simulation/simulator.ts';

interface TrainOptions {
  out: string;
  recipe: keyof typeof RECIPES;
  steps?: number;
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
  .option('--seed <number>', "in place of the recipe's", parseWhole)
  .option('--threads <count>', 'threads that simulate', parseCount, Math.max(1, availableParallelism() - 1))
  .action(async (corpus: string, options: TrainOptions) => {
    const [{ train }, { deviceName }] = await Promise.all([import('./training/train.ts'), import('./torch/tensor.ts')]);
    const named = RECIPES[options.recipe];
    const recipe = { ...named, steps: options.steps ?? named.steps, seed: options.seed ?? named.seed };
    const sizes = recipe.learners.map(
      ({ name, outline }) => `${name} (${Math.round(megaflops(shapeOf(outline)))} MFLOP/s)`,
    );
    console.error(`Training ${sizes.join(', ')} on the ${deviceName}. Reading ${corpus}…`);
    const simulator = await Simulator.open(corpus, options.threads);
    try {
      await train(recipe, simulator, options.out);
    } finally {
      await simulator.close();
    }
  });

await program.parseAsync().catch(reportFailure);
