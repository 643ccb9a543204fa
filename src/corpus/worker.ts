// The entry point of worker threads: every kind of task that `mapOnCores` can run.
export { runDetection } from './task.ts';
