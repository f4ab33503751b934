// The log: what the game logged or printed, the player's input and the user's notes.

const LOG_PAGE = 200;
const logSection = document.getElementById('log');
const logSearch = document.getElementById('log-search');
const logMore = document.getElementById('log-more');
let logShown = LOG_PAGE;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function logRow(line) {
  const link = make('a', {href: '#timeline', textContent: timeText(line.ns, 3), onclick: () => showMoment(line.ns)});
  const row = make('tr', {className: `from-${line.source}`});
  const time = make('td', {className: 'number'});
  const text = make('td', {className: 'message', textContent: line.text});
  time.append(link);
  if (line.dropped) text.prepend(make('small', {textContent: `${line.dropped} before this\n`}));
  row.append(time, make('td', {className: 'number', textContent: line.frame < 0 ? '' : line.frame.toLocaleString('en')}),
             make('td', {className: 'name', textContent: line.state}), make('td', {textContent: line.source}), text);
  return row;
}

// The last lines are those that explain an ending, so they are the ones shown first.
function showLog() {
  const words = logSearch.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = run.log.filter(line => isFound(`${line.state} ${line.source} ${line.text}`, words));
  logSection.hidden = run.log.length === 0;
  logSection.dataset.clock = run.clock;
  logSection.querySelector('tbody').replaceChildren(...found.slice(-logShown).map(logRow));
  logMore.hidden = found.length <= logShown;
  document.getElementById('log-found').textContent =
    (words.length > 0 ? `${found.length.toLocaleString('en')} of ` : '') + counted(run.log.length, 'line');
  document.getElementById('log-remark').textContent = run.logRemark;
}

function showLogAnew() {
  const box = logSection.querySelector('.scroll');
  logShown = LOG_PAGE;
  showLog();
  box.scrollTop = box.scrollHeight;
}

logSearch.addEventListener('input', showLogAnew);
addEventListener('runchange', showLogAnew);
logMore.onclick = () => {
  logShown *= 3;
  showLog();
  logSection.querySelector('.scroll').scrollTop = 0;
};
showLogAnew();
