/** A stored file's contents, with the name that errors give it. */
export interface StoredFile {
  name: string;
  bytes: Uint8Array;
}

/** A model or bases: a path (in Node), or the file's contents. */
export type StoredInput = string | Uint8Array | Blob | StoredFile;

export async function readFromMemory(input: Exclude<StoredInput, string>): Promise<StoredFile> {
  if (input instanceof Uint8Array) return { name: 'bytes', bytes: input };
  if (!(input instanceof Blob)) return input;
  return { name: input instanceof File ? input.name : 'bytes', bytes: new Uint8Array(await input.arrayBuffer()) };
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
