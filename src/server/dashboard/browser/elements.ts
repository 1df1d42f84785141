/** Keys hold whatever users searched for, so everything is set as text, never as HTML. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export type Cell = string | number | HTMLElement;

/** Cells that have not changed stay in place, so that a button keeps the focus. */
export function fillTable(id: string, rows: Cell[][], whenEmpty = ''): void {
  const body = byId<HTMLTableElement>(id).tBodies[0] as HTMLTableSectionElement;
  const shown = rows.length > 0 ? rows : [[whenEmpty]];
  while (body.rows.length > shown.length) body.deleteRow(-1);
  for (const [index, cells] of shown.entries()) {
    const row = body.rows[index] ?? body.insertRow();
    while (row.cells.length > cells.length) row.deleteCell(-1);
    for (const [column, content] of cells.entries()) {
      const cell = row.cells[column] ?? row.insertCell();
      const node = content instanceof Node ? content : new Text(content.toLocaleString('en'));
      if (!node.isEqualNode(cell.firstChild)) cell.replaceChildren(node);
    }
  }
}

export function formatTime(time: number | string): string {
  return new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });
}
