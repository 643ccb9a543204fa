const UNITS = 2 ** 30;
const REPORT_MILLISECONDS = 100;

/** How far a run has come, in memory that its tasks add to from any thread. */
export type SharedProgress = Int32Array;

export const createProgress = (): SharedProgress => new Int32Array(new SharedArrayBuffer(4));

/** For a task that makes up `share` of the run: a function that takes the part of the task that is done. */
export function progressReporter(progress: SharedProgress, share: number): (fraction: number) => void {
  let counted = 0;
  return (fraction) => {
    const reached = Math.floor(UNITS * share * Math.min(1, fraction));
    Atomics.add(progress, 0, reached - counted);
    counted = reached;
  };
}

/** Gives out the part of the run that is done, until the function that it returns is called. */
export function watchProgress(progress: SharedProgress, onProgress: (fraction: number) => void): () => void {
  const timer = setInterval(() => onProgress(progress[0] / UNITS), REPORT_MILLISECONDS);
  return () => clearInterval(timer);
}
