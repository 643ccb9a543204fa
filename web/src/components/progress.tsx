/** Without `done` the bar shows only that work goes on. */
export const Progress = ({ done }: { done?: number }) =>
  done === undefined ? (
    <progress key="unknown" aria-label="Listening" />
  ) : (
    <progress value={done} aria-label="Listening" />
  );
