/** The decoders print each damaged packet as well as reporting it. This mutes them for the length of one call. */
export function quietly<T>(call: () => T): T {
  const { error } = console;
  console.error = () => {};
  try {
    return call();
  } finally {
    console.error = error;
  }
}
