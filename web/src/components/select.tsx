import { useId } from 'preact/hooks';

type Options<Value> = readonly (readonly [value: Value, text: string])[];

interface SelectProps<Value extends string> {
  label: string;
  /** The label is then for screen readers alone, since the options explain themselves. */
  isBare?: boolean;
  value: Value | undefined;
  options: Options<Value>;
  /** More options, set apart under headings. */
  groups?: Record<string, Options<Value>>;
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>(props: SelectProps<Value>) {
  const { label, isBare, value, options, groups = {}, onChange } = props;
  const id = useId();
  const listOf = (some: Options<Value>) =>
    some.map(([option, text]) => (
      <option key={option} value={option}>
        {text}
      </option>
    ));
  return (
    <div class="field">
      <label for={id} class={isBare ? 'spoken' : undefined}>
        {label}
      </label>
      <select id={id} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value as Value)}>
        {listOf(options)}
        {Object.entries(groups).map(
          ([heading, some]) =>
            some.length > 0 && (
              <optgroup key={heading} label={heading}>
                {listOf(some)}
              </optgroup>
            ),
        )}
      </select>
    </div>
  );
}

export const optionsOf = <Value extends string>(texts: Record<Value, string>) =>
  Object.entries(texts) as [Value, string][];
