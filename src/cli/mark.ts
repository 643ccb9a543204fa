import type { Command } from 'commander';
import { addDetectionOptions, tracksOption } from './detection.ts';
import type { MarkFlags } from './mark/run.ts';
import { forceOption } from './parsers.ts';

const EXAMPLES = `
Examples:
  overtalk mark talk.wav --transcript talk.json --speakers auto --out marked.json
  overtalk mark call.wav --transcript call.srt --channel-names agent,caller
  overtalk mark corpus/ --transcript transcripts/ --out marked/`;

export function addMarkCommand(program: Command): void {
  const command = program
    .command('mark')
    .description('mark overlapped words, and who speaks, in a transcript')
    .argument('<inputs...>', 'recordings or folders')
    .optionsGroup('Input:')
    .option(
      '--transcript <path>',
      'Whisper or WhisperX JSON, SRT or WebVTT, or a folder (default: beside each recording)',
    )
    .option('--diarization <path>', "take the speakers from another tool's output")
    .addOption(tracksOption())
    .optionsGroup('Output:')
    .option('-o, --out <path>', 'write to a file, or to a folder with a file per recording')
    .addOption(forceOption());
  addDetectionOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], flags: MarkFlags) => {
      const { runMark } = await import('./mark/run.ts');
      await runMark(inputs, flags);
    });
}
