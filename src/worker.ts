// The entry point of worker threads: every kind of task that `mapOnCores` can run.

export { runDetection } from './corpus/task.ts';
export { runCut } from './cut/task.ts';
export { learnVoice } from './enrolment/task.ts';
export { runTrial } from './evaluation/experiment/task.ts';
