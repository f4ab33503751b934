// The diagrams: a figure for each machine, or two where it has both a map and a full graph.

// Below the first scale names are hard to read. A diagram that would open below the second opens at its start.
const LEGIBLE = 0.8, SMALLEST = 0.5, TALLEST = 1400;

function makeDiagram(figure, index) {
  const {names, opens} = data.figures[index];
  const svg = figure.querySelector('.diagram');
  const whole = svg.getAttribute('viewBox').split(' ').map(Number);
  const nodes = all('[data-node]', svg), edges = all('[data-from]', svg);
  let box = whole, chosen, pressed, opened = false;
  const show = next => svg.setAttribute('viewBox', (box = next).join(' '));
  const scale = () => svg.getScreenCTM().a;
  const showAround = (x, y, zoom) => {
    const [width, height] = [svg.clientWidth / zoom, svg.clientHeight / zoom];
    const within = (middle, size, from, room) =>
      size > room ? from + (room - size) / 2 : clamp(middle - size / 2, from, from + room - size);
    show([within(x, width, whole[0], whole[2]), within(y, height, whole[1], whole[3]), width, height]);
  };

  // Brings out a state's edges, the quiet ones too; without a state, what the search has found.
  function light(node) {
    const near = new Set([node]), labels = [];
    const typed = searchWords(), words = names.some(name => name !== null && isFound(name, typed)) ? typed : [];
    for (const edge of edges) {
      const touches = edge.dataset.from === node || edge.dataset.to === node;
      if (touches) near.add(edge.dataset.from).add(edge.dataset.to);
      edge.classList.toggle('shown', touches);
      edge.classList.toggle('dim', node === undefined ? words.length > 0 : !touches);
      if (touches && edge.matches('.label.quiet')) labels.push(edge);
    }
    for (const other of nodes) {
      const name = names[other.dataset.node];
      const found = words.length > 0 && name !== null && isFound(name, words);
      const faint = node === undefined ? words.length > 0 : !near.has(other.dataset.node);
      other.classList.toggle('found', found);
      other.classList.toggle('chosen', other.dataset.node === chosen);
      other.classList.toggle('dim', faint && !found && !other.matches('.box'));
    }
    // Quiet labels keep clear of the states, but not of each other.
    const taken = [];
    for (const [label, a] of labels.map(part => [part, part.getBBox()])) {
      if (taken.some(b => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height))
        label.classList.remove('shown');
      else taken.push(a);
    }
  }

  const nodeAt = event => event.target.closest('[data-node]')?.dataset.node;
  for (const node of nodes)
    if (node.dataset.node in opens) node.dataset.opens = '';
  svg.addEventListener('pointerover', event => light(event.target.closest('.node, .marker') ? nodeAt(event) : chosen));
  svg.addEventListener('pointerleave', () => light(chosen));
  svg.addEventListener('pointerdown', event => pressed = {x: event.clientX, y: event.clientY, node: nodeAt(event)});
  svg.addEventListener('click', event => {
    if (!pressed || Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > 4) return;
    if (pressed.node in opens) showMachine(opens[pressed.node]);
    else light(chosen = pressed.node === chosen ? undefined : pressed.node);
  });

  return steer(svg, {
    figure,
    machine: Number(figure.dataset.machine),
    found: words => nodes.filter(node => names[node.dataset.node] !== null && isFound(names[node.dataset.node], words)),
    // It is as high as it needs to be for its names to be read, even if the page must then scroll.
    resize() {
      const across = Math.min(svg.clientWidth / whole[2], 1);
      const wanted = Math.max(Math.min(whole[3] * across, innerHeight * 0.78), whole[3] * Math.min(across, LEGIBLE));
      const fits = across >= SMALLEST && whole[3] * SMALLEST <= TALLEST;
      svg.style.height = `${fits ? clamp(wanted, 120, TALLEST) : clamp(whole[3] * LEGIBLE, 120, innerHeight * 0.78)}px`;
      if (!opened && !fits) showAround(0, 0, LEGIBLE);
      opened = true;
    },
    choose(node) {
      light(chosen = node?.dataset.node);
      if (!node) return;
      const place = node.getBoundingClientRect(), area = svg.getBoundingClientRect();
      const inSight = place.left >= area.left && place.right <= area.right && place.top >= area.top && place.bottom <= area.bottom;
      const {x, y, width, height} = node.getBBox();
      if (!inSight || scale() < SMALLEST) showAround(x + width / 2, y + height / 2, Math.max(scale(), LEGIBLE));
    },
    fit: () => show(whole),
    pan: (dx, dy) => show([box[0] - dx / scale(), box[1] - dy / scale(), box[2], box[3]]),
    zoom(factor, x, y) {
      const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());
      const shrink = clamp(box[2] / factor, Math.min(60, whole[2]), Math.max(whole[2] * 4, box[2])) / box[2];
      show([at.x + (box[0] - at.x) * shrink, at.y + (box[1] - at.y) * shrink, box[2] * shrink, box[3] * shrink]);
    },
  });
}

const diagrams = all('figure').map(makeDiagram);
// By machine: the one of its diagrams that was shown last.
const lastShown = [];
let diagram, foundAt = -1;

function showDiagram(next) {
  diagram = lastShown[next.machine] = next;
  for (const other of diagrams) other.figure.hidden = other !== next;
  all('#machines button').forEach((button, index) => button.setAttribute('aria-pressed', index === next.machine));
  document.getElementById('views').hidden = diagrams.filter(other => other.machine === next.machine).length < 2;
  for (const button of all('#views button'))
    button.setAttribute('aria-pressed', button.dataset.view === next.figure.dataset.view);
  next.resize();
  showFound(-1);
}
const diagramOf = machine => lastShown[machine] ?? diagrams.find(other => other.machine === machine);
const showMachine = machine => showDiagram(diagramOf(machine));

// Counts what the search finds in this diagram, and chooses one of them, or with -1 none.
function showFound(index) {
  const words = searchWords();
  const found = words.length > 0 ? diagram.found(words) : [];
  foundAt = found.length === 1 ? 0 : index;
  diagram.choose(found[foundAt]);
  const text = foundAt >= 0 && found.length > 1 ? `${foundAt + 1} of ${found.length}`
    : found.length > 0 ? counted(found.length, 'state') : 'No state';
  document.getElementById('found').textContent = words.length > 0 ? text : '';
}

if (diagrams.length > 0) {
  all('#machines button').forEach((button, index) => button.onclick = () => showMachine(index));
  for (const button of all('#views button')) {
    button.onclick = () => showDiagram(
      diagrams.find(other => other.machine === diagram.machine && other.figure.dataset.view === button.dataset.view));
  }
  search.addEventListener('input', () => {
    const holder = [diagram, ...diagrams].find(other => other.found(searchWords()).length > 0) ?? diagram;
    showMachine(holder.machine);
  });
  search.addEventListener('keydown', event => {
    const count = diagram.found(searchWords()).length;
    if (event.key === 'Enter' && count > 0)
      showFound(event.shiftKey ? (Math.max(foundAt, 0) + count - 1) % count : (foundAt + 1) % count);
  });
  addEventListener('keydown', event => {
    if (event.key !== '/' || event.target === search) return;
    event.preventDefault();
    search.select();
  });
  addEventListener('resize', () => diagram.resize());
  showMachine(0);
} else {
  document.getElementById('views').hidden = true;
}
wireZoomButtons('flow', () => diagram);
