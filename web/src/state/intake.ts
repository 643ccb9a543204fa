// Sorts what the user drops or picks.
import sampleUrl from '../../../sample/conversation.opus?url';
import { hasRecordingExtension } from '../../../src/audio/extensions.ts';
import { attachDiarization, attachManifest } from './attachments.ts';
import { tell, tellError } from './messages.ts';
import { stopMicrophone } from './microphone.ts';
import { addRecordings } from './queue.ts';

interface Found {
  file: File;
  /** With the folders that it was dropped in. */
  name: string;
}

const isManifest = (name: string) => /\.[ct]sv$/i.test(name);
const isDiarization = (name: string) => /\.rttm$/i.test(name);

function take(found: readonly Found[]): void {
  for (const { file, name } of found) {
    if (isManifest(name)) attachManifest(file, name).catch(tellError);
    if (isDiarization(name)) attachDiarization(file, name).catch(tellError);
  }
  const audio = found.filter(({ name }) => !isManifest(name) && !isDiarization(name));
  if (audio.length > 0) stopMicrophone();
  addRecordings(audio);
}

export const takeFiles = (files: readonly File[]): void => take(files.map((file) => ({ file, name: file.name })));

export async function takeDrop({ items, files }: DataTransfer): Promise<void> {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!entries.some((entry) => entry.isDirectory)) return takeFiles([...files]);
  const found = (await Promise.all(entries.map(filesIn))).flat();
  if (found.length === 0) tell('There are no recordings in that folder.');
  take(found.sort((a, b) => (a.name < b.name ? -1 : 1)));
}

/** As on the command line, a folder gives what has a known extension and is not hidden. */
async function filesIn(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, name: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const isWanted = ({ name, isDirectory }: FileSystemEntry) =>
    !name.startsWith('.') && (isDirectory || hasRecordingExtension(name) || isManifest(name) || isDiarization(name));
  const found: Found[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.filter(isWanted).map(filesIn))));
  }
}

export async function takeSample(): Promise<void> {
  const response = await fetch(sampleUrl).catch(() => undefined);
  if (response?.ok) takeFiles([new File([await response.blob()], 'conversation.opus')]);
  else tell('The sample could not be loaded. Check the connection and try again.');
}
