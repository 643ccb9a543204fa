import { useRef } from 'preact/hooks';
import { formatClock } from '../../../src/labels/numbers.ts';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { OverlapResult } from '../../../src/timeline/types.ts';
import { centreView, current, moveView, pan, pointAt, view, zoom } from '../state/navigation.ts';
import { playhead } from '../state/player.ts';
import { pictureKind } from '../state/settings.ts';
import type { Hearing } from '../worker/hear.ts';
import { Canvas } from './canvas.tsx';
import { drawDensity, shareAlong } from './drawing.ts';
import { placeOver, SignalLanes, TimeAxis } from './lanes.tsx';
import { PictureLane } from './picture.tsx';

/** Pixels within which a press is a click, and within which a click finds an overlap. */
const SLACK = 6;
const ZOOM_PER_WHEEL_PIXEL = 1.005;

/** Where the pointer is across its element, from 0 to 1, and that element's width. */
function locate({ currentTarget, clientX }: MouseEvent) {
  const { left, width } = (currentTarget as Element).getBoundingClientRect();
  return { share: (clientX - left) / width, width };
}

const timeAt = (event: MouseEvent) => view.value.start + locate(event).share * lengthOf(view.value);
const capture = (event: PointerEvent) => (event.currentTarget as Element).setPointerCapture(event.pointerId);

export function Timeline({ file, hearing, result }: { file: File; hearing: Hearing; result: OverlapResult }) {
  const press = useRef<{ x: number; start: number; isDrag?: boolean }>(undefined);
  const secondsAPixel = (event: MouseEvent) => lengthOf(view.value) / locate(event).width;
  const segment = result.segments[current.value];
  return (
    <div class="timeline">
      <div
        class="lanes"
        role="img"
        aria-label={`Waveform, score and ${pictureKind.value} from ${formatClock(view.value.start, 0)} to ${formatClock(view.value.end, 0)}`}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          press.current = { x: event.clientX, start: view.value.start };
          capture(event);
        }}
        onPointerMove={(event) => {
          if (!press.current) return;
          const moved = event.clientX - press.current.x;
          press.current.isDrag ||= Math.abs(moved) > SLACK;
          if (press.current.isDrag) moveView(press.current.start - moved * secondsAPixel(event));
        }}
        onPointerUp={(event) => {
          if (press.current && !press.current.isDrag) pointAt(timeAt(event), SLACK * secondsAPixel(event));
        }}
        onLostPointerCapture={() => (press.current = undefined)}
        onWheel={onWheel}
      >
        <SignalLanes view={view.value} hearing={hearing} result={result} />
        <PictureLane file={file} view={view.value} kind={pictureKind.value} />
        {segment && <div class="in-hand" style={placeOver(view.value, segment)} />}
        <Playhead />
      </div>
      <TimeAxis view={view.value} />
      <Overview result={result} />
    </div>
  );
}

/** A pinch on a trackpad arrives as a wheel with Ctrl. Plain upright scrolling is left to the page. */
function onWheel(event: WheelEvent): void {
  if (event.ctrlKey || event.metaKey) zoom(ZOOM_PER_WHEEL_PIXEL ** -event.deltaY, timeAt(event));
  else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / locate(event).width);
  else return;
  event.preventDefault();
}

/** Apart, so that only it is drawn again while audio plays. */
function Playhead() {
  return <div class="playhead" style={{ left: `${100 * shareAlong(view.value, playhead.value)}%` }} />;
}

/** The whole recording, with a frame around the part in view. */
function Overview({ result: { duration, segments } }: { result: OverlapResult }) {
  const whole = { start: 0, end: Math.max(duration, view.value.end) };
  const follow = (event: PointerEvent) => centreView(locate(event).share * duration);
  return (
    <div
      class="overview"
      title="The whole recording. Drag to move the view."
      onPointerDown={(event) => {
        capture(event);
        follow(event);
      }}
      onPointerMove={(event) => event.buttons === 1 && follow(event)}
    >
      <Canvas draw={(surface) => drawDensity(surface, whole.end, segments)} />
      <div class="frame" style={placeOver(whole, view.value)} />
    </div>
  );
}
