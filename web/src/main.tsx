import { render } from 'preact';
import { App } from './components/app.tsx';
import { live } from './state/microphone.ts';
import { runQueue } from './state/queue.ts';
import { recordings } from './state/recordings.ts';

runQueue();
render(<App />, document.body);

// Nothing is stored, so the browser asks before the page is left.
addEventListener('beforeunload', (event) => {
  if (recordings.value.length > 0 || live.value) event.preventDefault();
});
