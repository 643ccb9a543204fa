// The entry point of worker threads: every kind of task that `mapOnCores` can run.

export { runCut } from '../cut/task.ts';
export { learnVoice } from '../enrolment/task.ts';
export { runTrial } from '../evaluation/experiment/task.ts';
export { runDetection } from './task.ts';
