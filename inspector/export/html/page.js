// Brings the exported page to life. The game's text only ever goes into textContent or onto the canvas.
'use strict';
const data = JSON.parse(document.getElementById('data').textContent);
const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const repaint = () => dispatchEvent(new Event('repaint'));
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

// A name is found if it holds each word that was typed, in either case. With nothing typed, all are.
const search = document.getElementById('search');
const searchWords = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);
const isFound = (name, words) => words.every(word => name.toLowerCase().includes(word));

// Calls view.pan(dx, dy) and view.zoom(factor, x, y) in the page's pixels. A bare wheel still scrolls the page.
function steer(element, view) {
  const pointers = new Map();
  element.tabIndex = 0;
  element.addEventListener('pointerdown', event => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, event);
    element.setPointerCapture(event.pointerId);
  });
  for (const type of ['pointerup', 'pointercancel'])
    element.addEventListener(type, event => pointers.delete(event.pointerId));
  element.addEventListener('pointermove', event => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find(pointer => pointer !== event);
    const gap = from => Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY) || 1;
    if (other) view.zoom(gap(event) / gap(last), other.clientX, other.clientY);
    else view.pan(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  element.addEventListener('wheel', event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    view.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 150), event.clientX, event.clientY);
  }, {passive: false});
  view.zoomMiddle = factor => {
    const box = element.getBoundingClientRect();
    view.zoom(factor, box.x + box.width / 2, box.y + box.height / 2);
  };
  element.addEventListener('keydown', event => {
    const step = {ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60]}[event.key];
    const factor = {'+': 1.25, '=': 1.25, '-': 0.8}[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) view.pan(...step);
    else if (factor) view.zoomMiddle(factor);
    else if (event.key === '0') view.fit();
    else return;
    event.preventDefault();
  });
  return view;
}

function wireZoomButtons(section, currentView) {
  for (const button of all(`#${section} [data-zoom]`)) {
    const zoom = button.dataset.zoom;
    button.onclick = () => zoom === 'fit' ? currentView()?.fit() : currentView()?.zoomMiddle(Number(zoom));
  }
}

// ---- Tables, search and theme ----

for (const heading of all('th').filter(cell => cell.querySelector('button'))) {
  heading.querySelector('button').onclick = () => {
    const table = heading.closest('table');
    const numbers = heading.classList.contains('number');
    const was = heading.getAttribute('aria-sort');
    const ascending = was ? was === 'descending' : !numbers;
    all('th', table).forEach(other => other.removeAttribute('aria-sort'));
    heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
    const compare = (a, b) => numbers ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent);
    const rows = [...table.tBodies[0].rows];
    rows.sort((a, b) => compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]) * (ascending ? 1 : -1));
    table.tBodies[0].append(...rows);
  };
}

search.addEventListener('input', () => {
  const words = searchWords();
  for (const row of all('table.states tbody tr, table.edges tbody tr'))
    row.hidden = words.length > 0 && !all('.name', row).some(cell => isFound(cell.textContent, words));
  repaint();
});

document.getElementById('theme').onclick = () => {
  root.dataset.theme = root.dataset.theme === 'dark' ? 'light' : 'dark';
  repaint();
};
