import { useEffect, useState } from 'preact/hooks';
import { takeDrop } from '../state/intake.ts';
import { tellError } from '../state/messages.ts';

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
      takeDrop(data).catch(tellError);
    });
    return () => listening.abort();
  }, []);
  return depth > 0;
}
