import type { ButtonHTMLAttributes, ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';

/** Outlines on a grid of 24. */
const ICONS = {
  play: 'M8 5.5v13l11-6.5z',
  pause: 'M8.5 5.5v13M15.5 5.5v13',
  stop: 'M7 7h10v10H7z',
  previous: 'M14.5 6l-6 6 6 6',
  next: 'M9.5 6l6 6-6 6',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  close: 'M7 7l10 10M17 7 7 17',
  download: 'M12 4v11M7 10.5l5 5 5-5M5 20h14',
  people:
    'M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM2.5 20a6.5 6.5 0 0 1 13 0M16 4.3a3.5 3.5 0 0 1 0 6.4M18 14.3a6.5 6.5 0 0 1 3.5 5.7',
  tracks: 'M4 7h10M9 12h11M4 17h8',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21',
};

interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'icon'> {
  icon?: keyof typeof ICONS;
  /** For a button that shows only its icon. */
  label?: string;
  look?: 'primary' | 'quiet';
  children?: ComponentChildren;
}

export function Button({ icon, label, look, children, ...rest }: ButtonProps) {
  const classes = ['button', look, label && 'square'].filter(Boolean).join(' ');
  return (
    <button type="button" class={classes} aria-label={label} title={label} {...rest}>
      {icon && (
        <svg class={`icon ${icon}`} viewBox="0 0 24 24" aria-hidden="true">
          <path d={ICONS[icon]} />
        </svg>
      )}
      {children}
    </button>
  );
}

export function FileButton({
  onFiles,
  multiple,
  ...button
}: ButtonProps & { onFiles(files: File[]): void; multiple?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // Emptied, so that the same file can be chosen again.
          currentTarget.value = '';
          if (files.length > 0) onFiles(files);
        }}
      />
    </>
  );
}

/** Without `done` the bar shows only that work goes on. */
export const Progress = ({ done }: { done?: number }) =>
  done === undefined ? (
    <progress key="unknown" aria-label="Listening" />
  ) : (
    <progress value={done} aria-label="Listening" />
  );

/** A double click counts once, since its second half would hit whatever has moved into this place. */
export const RemoveButton = ({ name, onRemove }: { name: string; onRemove(): void }) => (
  <Button icon="close" label={`Remove ${name}`} look="quiet" onClick={({ detail }) => detail <= 1 && onRemove()} />
);
