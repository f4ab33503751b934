// The timeline. A page without figures has none.

const FRAME = 16666667, SECOND = 1e9;
const MARGIN = 14, AXIS = 42, LOG_STRIP = 20, HEADING = 20, ROW = 22, MOST_ROWS = 40, MOST_HEIGHT = 420;
const canvas = document.querySelector('canvas');
const scroller = document.getElementById('lanes');
const tip = document.getElementById('tip');
let run, from, span, cursor;
// What was last painted, for tooltips: {x, y, width, height, describe}.
let targets = [];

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

function paintLane(pen, lane, top, xOf, colour, words) {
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
    const {name, label} = data.details[lane.details?.[i / 5]] ?? state;
    const found = isFound(name, words);
    pen.fillStyle = colour(found ? state.colour : '--control');
    pen.beginPath();
    if (width > 6 && pen.roundRect) pen.roundRect(x, y, width, height, 3);
    else pen.rect(x, y, width, height);
    pen.fill();
    pen.fillStyle = colour(found ? '--on-state' : '--muted');
    if (width > 28) pen.fillText(fitted(pen, label, width - 10), x + 5, y + height / 2 + 1);
    const describe = () => [name || '(no name)',
      `${lane.visit} ${visit} · ${durationText(end - begin)} · from ${timeText(begin, span < 10 * SECOND ? 3 : 1)}`, state.picture];
    if (y + height / 2 > AXIS) targets.push({x, y, width, height, describe});
  }
}

// A tick for each log line, and a taller one for an input or a note. A search leaves those that it finds.
function paintLog(pen, xOf, colour, words) {
  const looks = {input: ['--link', 12], note: ['--warning', 16]};
  const paintedTo = {};
  for (const line of run.log) {
    const [tone, height] = looks[line.source] ?? ['--muted', 7];
    const x = xOf(line.ns), y = AXIS + LOG_STRIP - 2 - height;
    if (line.ns < from || line.ns > from + span || x < paintedTo[tone] + 3 || !isFound(line.text, words)) continue;
    paintedTo[tone] = x;
    pen.fillStyle = colour(tone);
    pen.fillRect(x - 1, y, 2, height);
    const target = {x: x - 1, y: AXIS, width: 2, height: LOG_STRIP,
                    describe: () => [`${line.source} · ${timeText(line.ns, 3)}`, line.text.slice(0, 400)]};
    if (line.source in looks) targets.unshift(target);
    else targets.push(target);
  }
}

// The canvas is only as high as what is in sight. A search for an instance's name leaves only its lanes.
function paintTimeline() {
  const words = searchWords();
  const named = run.lanes.filter(lane => isFound(lane.name, words));
  const lanes = named.length > 0 ? named : run.lanes;
  const laneHeight = lane => HEADING + lane.rows * ROW + 4;
  const lanesTop = AXIS + (run.log.length > 0 ? LOG_STRIP : 0);
  const wholeHeight = lanes.reduce((sum, lane) => sum + laneHeight(lane), lanesTop + 8);
  canvas.parentElement.style.height = `${wholeHeight}px`;
  canvas.style.height = `${Math.min(wholeHeight, MOST_HEIGHT)}px`;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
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
  paintLog(pen, xOf, colour, named.length > 0 ? [] : words);
  pen.save();
  pen.beginPath();
  pen.rect(0, lanesTop, width, height);
  pen.clip();
  let top = lanesTop - scroller.scrollTop;
  for (const lane of lanes) {
    if (top < height && top + laneHeight(lane) > lanesTop) paintLane(pen, lane, top, xOf, colour, named.length > 0 ? [] : words);
    top += laneHeight(lane);
  }
  pen.restore();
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
    scroller.scrollTop -= dy;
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
const runName = ({name, ending}, index) => [`Run ${index + 1}`, name, ending === 'unknown' ? '' : ending].filter(Boolean).join(' · ');
const runsWith = index => data.runs.filter(other => other.group === data.runs[index].group);

function logOf({log}, prefix) {
  const lines = [];
  for (let i = 0; i < log.lines.length; i += 6) {
    const [ns, frame, source, state, dropped, text] = log.lines.slice(i, i + 6);
    lines.push({ns, frame, source, state: prefix + log.states[state], dropped, text});
  }
  return lines;
}

// Runs that overlapped share a clock, and are shown as one.
function joinRuns(runs) {
  const prefixOf = one => runs.length > 1 ? `${data.runs.indexOf(one) + 1} ${one.name}: ` : '';
  const said = text => runs.filter(text).map(one => prefixOf(one) + text(one)).join(' ');
  return {
    clock: runs[0].clock,
    from: Math.min(...runs.map(one => one.from)),
    to: Math.max(...runs.map(one => one.to)),
    remark: said(one => one.remark),
    logRemark: said(one => one.log.remark),
    marks: runs.flatMap(one => one.marks),
    lanes: runs.flatMap(one => one.lanes.map(lane => ({...lane, name: prefixOf(one) + lane.name}))),
    log: runs.flatMap(one => logOf(one, prefixOf(one))).sort((a, b) => a.ns - b.ns),
  };
}

function showRun(index) {
  run = joinRuns(runsWith(index));
  runChoice.value = data.runs[index].group;
  cursor = undefined;
  for (const lane of run.lanes)
    lane.rows = Math.min(lane.bars.reduce((rows, n, i) => i % 5 === 1 ? Math.max(rows, n + 1) : rows, 1), MOST_ROWS);
  document.getElementById('remark').textContent = run.remark;
  timeline.fit();
  dispatchEvent(new Event('runchange'));
}
data.runs.forEach(({group}, index) => {
  const names = runsWith(index).map(one => runName(one, data.runs.indexOf(one)));
  if (group === index) runChoice.add(new Option(names.join(' + '), index));
});
runChoice.hidden = data.runs.length < 2;
runChoice.onchange = () => showRun(Number(runChoice.value));
showRun(0);
for (const type of ['resize', 'repaint']) addEventListener(type, paintTimeline);
scroller.addEventListener('scroll', paintTimeline);

function showMoment(ns) {
  cursor = ns;
  showRange(cursor - wholeSpan() / 16, wholeSpan() / 8);
}
for (const link of all('a[data-ns]')) {
  link.onclick = () => {
    showRun(Number(link.dataset.run));
    showMoment(Number(link.dataset.ns) + data.runs[link.dataset.run].offset);
  };
}
