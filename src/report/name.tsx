/** One line that loses its start where it does not fit, since paths tend to differ at their ends. */
export const Name = ({ text }: { text: string }) => (
  <span class="name" title={text}>
    <bdi>{text}</bdi>
  </span>
);
