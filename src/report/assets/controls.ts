// The report's only script: it sorts, searches and pages the tables, and lets one clip play at a time.
const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });

function enliven(table: HTMLTableElement): void {
  const card = table.closest('figure');
  const search = card?.querySelector('input');
  const count = card?.querySelector('output');
  const more = card?.querySelector<HTMLElement>('.paging button');
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.rows[0].cells];
  let limit = Number(table.dataset.page);

  function showRows() {
    const wanted = search?.value.trim().toLowerCase() ?? '';
    const matches = rows.filter((row) =>
      [...row.querySelectorAll('.text')].some((cell) => cell.textContent.toLowerCase().includes(wanted)),
    );
    const shown = new Set(matches.slice(0, limit));
    for (const row of rows) row.hidden = !shown.has(row);
    if (count) count.value = `${shown.size.toLocaleString('en')} of ${matches.length.toLocaleString('en')}`;
    if (more) more.hidden = shown.size === matches.length;
  }

  function sortBy(heading: HTMLTableCellElement) {
    const isText = heading.classList.contains('text');
    const ascending = heading.ariaSort ? heading.ariaSort === 'descending' : isText;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = ascending ? 'ascending' : 'descending';
    rows.sort((first, second) => {
      const [a, b] = (ascending ? [first, second] : [second, first]).map((row) => row.cells[heading.cellIndex]);
      return isText
        ? NATURAL_ORDER.compare(a.textContent, b.textContent)
        : Number(a.dataset.value) - Number(b.dataset.value);
    });
    table.tBodies[0].append(...rows);
    showRows();
  }

  for (const heading of headings) heading.querySelector('button')?.addEventListener('click', () => sortBy(heading));
  search?.addEventListener('input', showRows);
  more?.addEventListener('click', () => {
    limit *= 4;
    showRows();
  });
}

document.querySelectorAll('table').forEach(enliven);

const players = [...document.querySelectorAll('audio')];
for (const player of players) {
  player.addEventListener('play', () => {
    for (const other of players) if (other !== player) other.pause();
  });
}
