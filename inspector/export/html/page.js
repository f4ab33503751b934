// Brings the exported page to life. The game's text only ever goes into textContent or onto the canvas.
'use strict';
const data = JSON.parse(document.getElementById('data').textContent);
const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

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

// ---- Diagrams ----

function makeDiagram(svg) {
  const whole = svg.getAttribute('viewBox').split(' ').map(Number);
  let box = whole;
  const show = next => svg.setAttribute('viewBox', (box = next).join(' '));
  svg.addEventListener('pointerover', event => {
    const node = event.target.closest('[data-node]')?.dataset.node;
    const near = new Set([node]);
    for (const edge of all('[data-from]', svg)) {
      const touches = edge.dataset.from === node || edge.dataset.to === node;
      if (touches) near.add(edge.dataset.from).add(edge.dataset.to);
      edge.classList.toggle('dim', node !== undefined && !touches);
    }
    for (const other of all('[data-node]', svg))
      other.classList.toggle('dim', node !== undefined && !near.has(other.dataset.node));
  });
  svg.addEventListener('pointerleave', () => all('.dim', svg).forEach(part => part.classList.remove('dim')));
  return steer(svg, {
    fit: () => show(whole),
    pan(dx, dy) {
      const scale = svg.getScreenCTM().a;
      show([box[0] - dx / scale, box[1] - dy / scale, box[2], box[3]]);
    },
    zoom(factor, x, y) {
      const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());
      const shrink = clamp(box[2] / factor, Math.min(60, whole[2]), whole[2] * 4) / box[2];
      show([at.x + (box[0] - at.x) * shrink, at.y + (box[1] - at.y) * shrink, box[2] * shrink, box[3] * shrink]);
    },
  });
}

const diagrams = all('.diagram').map(makeDiagram);
let machine = 0;
function showMachine(index) {
  machine = index;
  for (const part of all('[data-machine]')) {
    const chosen = Number(part.dataset.machine) === index;
    if (part.tagName === 'BUTTON') part.setAttribute('aria-pressed', chosen);
    else if (part.tagName === 'FIGURE') part.hidden = !chosen;
  }
}
all('#machines button').forEach((button, index) => button.onclick = () => showMachine(index));
showMachine(0);
wireZoomButtons('flow', () => diagrams[machine]);

// ---- Timeline ----

const FRAME = 16666667, SECOND = 1e9;
const MARGIN = 14, AXIS = 42, HEADING = 20, ROW = 22, MOST_ROWS = 40;
const canvas = document.querySelector('canvas');
const tip = document.getElementById('tip');
let run, from, span, cursor;
// What was last painted, for tooltips: {x, y, width, height, describe}.
let targets = [];

const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
function timeText(ns, decimals) {
  if (run.clock === 'frames') return `frame ${Math.round(ns / FRAME).toLocaleString('en')}`;
  if (run.clock === 'order') return `step ${(Math.round(ns / SECOND) + 1).toLocaleString('en')}`;
  const total = Number((ns / SECOND).toFixed(decimals));
  const [hours, minutes] = [Math.floor(total / 3600), Math.floor(total / 60) % 60];
  const seconds = (total % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, '0');
  return hours ? `${hours}:${String(minutes).padStart(2, '0')}:${seconds}` : `${minutes}:${seconds}`;
}
function durationText(ns) {
  if (run.clock === 'frames') return counted(Math.round(ns / FRAME), 'frame');
  if (run.clock === 'order') return counted(Math.round(ns / SECOND), 'step');
  if (ns >= 60 * SECOND) return timeText(ns, 0);
  const [unit, name] = ns >= SECOND ? [SECOND, 's'] : ns >= 1e6 ? [1e6, 'ms'] : [1e3, 'µs'];
  return `${(ns / unit).toFixed(ns < 10 * unit ? 1 : 0)} ${name}`;
}

// The first round interval that is at least `least` long.
function tickInterval(least) {
  const unit = {frames: FRAME, order: SECOND, time: 1000}[run.clock];
  const onTheClock = [15, 30, 60, 120, 300, 600, 900, 1800, 3600].map(seconds => seconds * SECOND);
  if (run.clock === 'time' && least > 10 * SECOND)
    return onTheClock.find(ns => ns >= least) ?? Math.ceil(least / 3600 / SECOND) * 3600 * SECOND;
  const power = unit * 10 ** Math.max(0, Math.floor(Math.log10(least / unit)));
  return power * [1, 2, 5, 10].find(times => power * times >= least);
}

function fitted(pen, text, room) {
  if (pen.measureText(text).width <= room) return text;
  const characters = [...text].slice(0, Math.floor(room / 4));
  while (characters.length > 2 && pen.measureText(characters.join('') + '…').width > room) characters.pop();
  return characters.length > 2 ? characters.join('') + '…' : '';
}

function paintLane(pen, lane, top, xOf, colour) {
  const right = canvas.clientWidth - MARGIN;
  pen.fillStyle = colour('--muted');
  pen.fillText(fitted(pen, lane.name, right - MARGIN), MARGIN, top + HEADING / 2);
  const paintedTo = [];
  for (let i = 0; i < lane.bars.length; i += 5) {
    const [entry, depth, visit, begin, end] = lane.bars.slice(i, i + 5);
    const x = Math.max(xOf(begin), MARGIN), stop = Math.min(xOf(end), right);
    // Where many short visits share a pixel, the first one stands for them all.
    if (stop < x || depth >= MOST_ROWS || stop < paintedTo[depth] + 0.5) continue;
    paintedTo[depth] = stop;
    const state = data.states[entry];
    const y = top + HEADING + depth * ROW, width = Math.max(stop - x - 1, 1.5), height = ROW - 2;
    pen.fillStyle = colour(state.colour);
    pen.beginPath();
    if (width > 6 && pen.roundRect) pen.roundRect(x, y, width, height, 3);
    else pen.rect(x, y, width, height);
    pen.fill();
    pen.fillStyle = colour('--on-state');
    if (width > 28) pen.fillText(fitted(pen, state.name, width - 10), x + 5, y + height / 2 + 1);
    const describe = () => [state.name || '(no name)',
      `visit ${visit} · ${durationText(end - begin)} · from ${timeText(begin, span < 10 * SECOND ? 3 : 1)}`, state.picture];
    targets.push({x, y, width, height, describe});
  }
}

function paintTimeline() {
  const laneHeight = lane => HEADING + lane.rows * ROW + 4;
  canvas.style.height = `${run.lanes.reduce((sum, lane) => sum + laneHeight(lane), AXIS + 8)}px`;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const density = Math.min(devicePixelRatio, 16000 / height);
  [canvas.width, canvas.height] = [width * density, height * density];
  const pen = canvas.getContext('2d');
  pen.scale(density, density);
  pen.font = '12px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  const style = getComputedStyle(root), colours = {};
  const colour = name => colours[name] ??= style.getPropertyValue(name);
  const room = Math.max(width - 2 * MARGIN, 1);
  const xOf = ns => MARGIN + (ns - from) / span * room;
  targets = [];

  const interval = tickInterval(span / room * 110);
  const decimals = Math.max(0, Math.ceil(9 - Math.log10(interval) - 1e-9));
  const firstTick = Math.ceil(from / interval);
  for (let i = 0; i < 100 && (firstTick + i) * interval <= from + span; ++i) {
    const ns = (firstTick + i) * interval, text = timeText(ns, decimals);
    pen.fillStyle = colour('--control');
    pen.fillRect(Math.round(xOf(ns)), 8, 1, height - 14);
    pen.fillStyle = colour('--muted');
    if (xOf(ns) + 5 + pen.measureText(text).width < width) pen.fillText(text, xOf(ns) + 5, 15);
  }
  for (const mark of run.marks.filter(({ns}) => ns >= from && ns <= from + span)) {
    const [x, y] = [xOf(mark.ns), 33];
    pen.fillStyle = colour(`--${mark.severity}`);
    pen.beginPath();
    if (mark.severity === 'error') pen.arc(x, y, 5.5, 0, 7);
    else for (const [dx, dy] of [[0, -6], [6, 5], [-6, 5]]) pen.lineTo(x + dx, y + dy);
    pen.fill();
    targets.push({x: x - 6, y: y - 6, width: 12, height: 12,
                  describe: () => [`${mark.severity}: ${mark.rule}`, mark.message]});
  }
  let top = AXIS;
  for (const lane of run.lanes) {
    paintLane(pen, lane, top, xOf, colour);
    top += laneHeight(lane);
  }
  pen.fillStyle = colour('--text');
  if (cursor !== undefined) pen.fillRect(xOf(cursor) - 1, AXIS - 2, 2, height - AXIS);
}

const wholeSpan = () => Math.max(run.to - run.from, 1000);
function showRange(nextFrom, nextSpan) {
  span = nextSpan;
  from = clamp(nextFrom, run.from, run.from + wholeSpan() - span);
  tip.hidden = true;
  paintTimeline();
}
const timeline = steer(canvas, {
  fit: () => showRange(run.from, wholeSpan()),
  pan(dx, dy) {
    canvas.parentElement.scrollTop -= dy;
    showRange(from - dx / (canvas.clientWidth - 2 * MARGIN) * span, span);
  },
  zoom(factor, x) {
    const part = (x - canvas.getBoundingClientRect().x - MARGIN) / (canvas.clientWidth - 2 * MARGIN);
    const next = clamp(span / factor, run.clock === 'time' ? 1e5 : FRAME, wholeSpan());
    showRange(from + (span - next) * part, next);
  },
});
wireZoomButtons('timeline', () => timeline);

canvas.addEventListener('pointermove', event => {
  const box = canvas.getBoundingClientRect();
  const [x, y] = [event.clientX - box.x, event.clientY - box.y];
  const within = slack => targets.find(target =>
    x >= target.x - slack && x <= target.x + target.width + slack && y >= target.y && y <= target.y + target.height);
  const target = event.buttons ? undefined : within(0) ?? within(3);
  tip.hidden = !target;
  if (!target) return;
  const [heading, text, picture] = target.describe();
  tip.replaceChildren(Object.assign(document.createElement('b'), {textContent: heading}), text);
  const place = () => {
    const above = event.clientY - tip.offsetHeight - 14;
    tip.style.left = `${clamp(event.clientX + 14, 0, root.clientWidth - tip.offsetWidth - 4)}px`;
    tip.style.top = `${above > 0 ? above : event.clientY + 18}px`;
  };
  if (picture) tip.prepend(Object.assign(new Image(), {onload: place, src: picture, alt: ''}));
  place();
});
canvas.addEventListener('pointerleave', () => tip.hidden = true);

const runChoice = document.getElementById('run');
function showRun(index) {
  run = data.runs[index];
  runChoice.value = index;
  cursor = undefined;
  for (const lane of run.lanes)
    lane.rows = Math.min(lane.bars.reduce((rows, n, i) => i % 5 === 1 ? Math.max(rows, n + 1) : rows, 1), MOST_ROWS);
  document.getElementById('remark').textContent = run.remark;
  timeline.fit();
}
data.runs.forEach(({name, ending}, index) => runChoice.add(
  new Option([`Run ${index + 1}`, name, ending === 'unknown' ? '' : ending].filter(Boolean).join(' · '), index)));
runChoice.hidden = data.runs.length < 2;
runChoice.onchange = () => showRun(Number(runChoice.value));
showRun(0);
addEventListener('resize', paintTimeline);

for (const link of all('a[data-ns]')) {
  link.onclick = () => {
    showRun(Number(link.dataset.run));
    cursor = Number(link.dataset.ns);
    showRange(cursor - wholeSpan() / 16, wholeSpan() / 8);
  };
}

// ---- Tables and theme ----

for (const heading of all('th')) {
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

document.getElementById('theme').onclick = () => {
  root.dataset.theme = root.dataset.theme === 'dark' ? 'light' : 'dark';
  paintTimeline();
};
