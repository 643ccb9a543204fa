import { useRef } from 'preact/hooks';
import { formatClock } from '../../../src/labels/numbers.ts';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { OverlapResult } from '../../../src/timeline/types.ts';
import { centreView, current, listed, moveView, pan, playhead, pointAt, view, zoom } from '../state/navigation.ts';
import type { Recording } from '../state/recording.ts';
import { pictureKind } from '../state/settings.ts';
import type { Hearing } from '../worker/hear.ts';
import { Canvas } from './canvas.tsx';
import { drawDensity, shareAlong } from './drawing.ts';
import { PeopleLanes, placeOver, SignalLanes, TimeAxis } from './lanes.tsx';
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

interface TimelineProps {
  recording: Recording;
  hearing: Hearing;
  result: OverlapResult;
}

export function Timeline({ recording, hearing, result }: TimelineProps) {
  const gestures = useGestures();
  const segment = listed.value[current.value];
  return (
    <div class="timeline">
      <div
        class="lanes"
        role="img"
        aria-label={`Waveform, score and ${pictureKind.value} from ${formatClock(view.value.start, 0)} to ${formatClock(view.value.end, 0)}`}
        {...gestures}
        onWheel={onWheel}
      >
        <PeopleLanes view={view.value} people={recording.people.value} result={result} />
        <SignalLanes view={view.value} hearing={hearing} result={result} />
        <PictureLane sound={recording.sound.value} view={view.value} kind={pictureKind.value} />
        <div class="marks">
          {segment && <div class="in-hand" style={placeOver(view.value, segment)} />}
          <Playhead />
        </div>
      </div>
      <TimeAxis view={view.value} />
      <Overview duration={result.duration} />
    </div>
  );
}

/** A press is a click, a drag or a pinch. In the last two, each finger keeps the time under it. */
function useGestures() {
  const { current: press } = useRef({ fingers: new Map<number, { share: number; time: number }>(), isClick: false });
  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      press.fingers.set(event.pointerId, { share: locate(event).share, time: timeAt(event) });
      press.isClick = press.fingers.size === 1;
      capture(event);
    },
    onPointerMove(event: PointerEvent) {
      const finger = press.fingers.get(event.pointerId);
      const { share, width } = locate(event);
      if (!finger || (press.isClick && Math.abs(share - finger.share) * width <= SLACK)) return;
      press.isClick = false;
      finger.share = share;
      const [first, second] = press.fingers.values();
      const apart = second ? Math.abs(second.share - first.share) : 0;
      if (apart > 0) zoom((lengthOf(view.value) * apart) / Math.abs(second.time - first.time));
      moveView(first.time - first.share * lengthOf(view.value));
    },
    onPointerUp(event: PointerEvent) {
      const reach = (SLACK * lengthOf(view.value)) / locate(event).width;
      if (press.isClick && press.fingers.has(event.pointerId)) pointAt(timeAt(event), reach);
    },
    onLostPointerCapture(event: PointerEvent) {
      press.fingers.delete(event.pointerId);
      // A pinch may have met a limit of the zoom, and left another time under the finger that stays.
      for (const finger of press.fingers.values()) finger.time = view.value.start + finger.share * lengthOf(view.value);
    },
  };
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

/** The whole recording and the listed overlaps, with a frame around the part in view. */
function Overview({ duration }: { duration: number }) {
  const segments = listed.value;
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
