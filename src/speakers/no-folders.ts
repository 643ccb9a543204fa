// What `#voice-folder` is in browsers.
import { UsageError } from '../errors.ts';

export function readVoiceFolder(folder: string): Record<string, string[]> {
  throw new UsageError(`a browser cannot read the folder ${folder}; give the voices as recordings by name`);
}
