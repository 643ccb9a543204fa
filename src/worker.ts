// The entry point of worker threads: every kind of task that `mapOnCores` can run.

export { runCut } from './batch/cut/task.ts';
export { runDetection } from './batch/task.ts';
export { learnVoice } from './paper/enrolment/task.ts';
export { runTrial } from './paper/experiment/task.ts';
