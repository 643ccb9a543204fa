import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/errors.ts';
import { belongsInFolder, type Found, take, takeFiles } from '../state/intake.ts';
import { tell } from '../state/notices.ts';

/** Takes files that are dropped anywhere on the page, and says whether some are being dragged over it. */
export function useDrop(): boolean {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragenter' | 'dragleave' | 'dragover' | 'drop', handle?: (data: DataTransfer) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle?.(event.dataTransfer);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on('dragenter', () => setDepth((count) => count + 1));
    on('dragleave', () => setDepth((count) => count - 1));
    on('dragover');
    on('drop', (data) => {
      setDepth(0);
      takeDrop(data).catch((error) => tell('files', messageOf(error)));
    });
    return () => listening.abort();
  }, []);
  return depth > 0;
}

async function takeDrop({ items, files }: DataTransfer): Promise<void> {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!entries.some((entry) => entry.isDirectory)) return takeFiles([...files]);
  return take((await Promise.all(entries.map(filesIn))).flat());
}

async function filesIn(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const isWanted = ({ name, isDirectory }: FileSystemEntry) =>
    !name.startsWith('.') && (isDirectory || belongsInFolder(name));
  const found: Found[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.filter(isWanted).map(filesIn))));
  }
}
