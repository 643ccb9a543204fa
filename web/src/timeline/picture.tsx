import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/errors.ts';
import type { ImageKind } from '../../../src/report/plot/time-frequency.ts';
import type { Sound } from '../../../src/report/sound.ts';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { Span } from '../../../src/timeline/types.ts';
import { Engine } from '../worker/engine.ts';
import { Canvas, type Surface } from './canvas.tsx';
import { shareAlong } from './drawing.ts';
import { Lane } from './lanes.tsx';

/** Longer views would take seconds to paint, and show no harmonics. */
const MAX_SECONDS = 240;
const MAX_COLUMNS = 2400;
/** How long the view must rest before it is painted. Until then the last picture moves with it. */
const REST_MILLISECONDS = 80;

export const PICTURE_NAMES: Record<ImageKind, string> = { spectrogram: 'Spectrogram', pyknogram: 'Pyknogram' };

interface Painted extends Span {
  kind: ImageKind;
  bitmap: ImageBitmap;
}

const engine = new Engine();

async function paint(sound: Sound, view: Span, kind: ImageKind, isWanted: () => boolean): Promise<Painted | undefined> {
  const image = await engine.runInTurn(isWanted, (tasks) => tasks.paint(sound, view, kind, MAX_COLUMNS));
  if (!image?.width) return undefined;
  const { data, width, height, step } = image;
  const bitmap = await createImageBitmap(new ImageData(data, width, height));
  return { kind, bitmap, start: view.start, end: view.start + width * step };
}

export function PictureLane({ sound, view, kind }: { sound: Sound; view: Span; kind: ImageKind }) {
  const [painted, setPainted] = useState<Painted>();
  const [failure, setFailure] = useState<string>();
  const isTooLong = lengthOf(view) > MAX_SECONDS;

  useEffect(() => {
    if (isTooLong) return;
    let isWanted = true;
    setFailure(undefined);
    const timer = setTimeout(() => {
      paint(sound, view, kind, () => isWanted)
        .then((picture) => picture && setPainted(picture))
        .catch((error) => isWanted && setFailure(messageOf(error)));
    }, REST_MILLISECONDS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [sound, view.start, view.end, kind]);

  const shown = isTooLong ? undefined : painted;
  const draw = ({ context, width, height }: Surface) => {
    if (!shown) return;
    const [left, right] = [shown.start, shown.end].map((time) => width * shareAlong(view, time));
    context.imageSmoothingQuality = 'high';
    context.drawImage(shown.bitmap, left, 0, right - left, height);
  };
  const remark = isTooLong ? `Zoom in to ${MAX_SECONDS / 60} minutes or less to see this` : failure;
  return (
    <Lane kind={`picture ${shown?.kind ?? 'blank'}`} label={PICTURE_NAMES[shown?.kind ?? kind]}>
      <Canvas draw={draw} />
      {remark && <p>{remark}</p>}
    </Lane>
  );
}
