// Feeds an export to the program that it is meant for, and prints what that made of it as JSON.
// Usage: node consume.js csv|mermaid|page|map FILE, with NODE_PATH at the packages of package.json.
'use strict';
const fs = require('fs');
const path = require('path');
const {pathToFileURL} = require('url');

async function inBrowser(work) {
  const executablePath = process.env.PATH.split(path.delimiter)
    .flatMap(folder => ['chromium', 'chromium-browser'].map(name => path.join(folder, name)))
    .find(file => fs.existsSync(file));
  if (!executablePath) throw new Error('chromium is not on PATH');
  const browser = await require('playwright-core').chromium.launch({executablePath, args: [
    '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
    '--disable-component-update', '--disable-sync']});
  try {
    const page = await browser.newPage({viewport: {width: 1200, height: 1500}, offline: true});
    page.setDefaultTimeout(60000);
    return await work(page);
  } finally {
    await browser.close();
  }
}

const csv = async file => ({rows: require('csv-parse/sync').parse(fs.readFileSync(file), {columns: true})});

// An edge's states are those that its drawn line begins and ends at.
const mermaid = file => inBrowser(async page => {
  await page.addScriptTag({path: path.join(process.env.NODE_PATH, 'mermaid/dist/mermaid.min.js')});
  return page.evaluate(async source => {
    document.body.innerHTML = (await mermaid.render('drawn', source)).svg;
    document.querySelector('svg').style.cssText = `width: ${document.querySelector('svg').viewBox.baseVal.width}px`;
    const all = selector => [...document.querySelectorAll(selector)];
    const linesOf = part => [...part.querySelectorAll('text:not(:has(tspan)), text > tspan')].map(line => line.textContent);
    const nodes = all('g.node').map(node => ({lines: linesOf(node), box: node.getBoundingClientRect()}));
    const nodeAt = (line, length) => {
      const {x, y} = line.getPointAtLength(length).matrixTransform(line.getScreenCTM());
      const gap = ({box}) => Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
      return nodes.indexOf(nodes.reduce((best, node) => gap(node) < gap(best) ? node : best));
    };
    return {
      nodes: nodes.map(({lines, box}) => ({lines, y: box.y})),
      edges: all('g.transition > path:first-child').map(line => ({
        from: nodeAt(line, 0),
        to: nodeAt(line, line.getTotalLength()),
        label: linesOf(document.querySelector(`.edgeLabels [data-id="${line.parentNode.dataset.id}"]`)).join(' '),
      })),
      text: linesOf(document.body),
    };
  }, fs.readFileSync(file, 'utf8'));
});

// Uses each control of the exported page as a reader would.
const page = file => inBrowser(async page => {
  const seen = {errors: [], requests: []};
  page.on('pageerror', error => seen.errors.push(error.message));
  page.on('console', message => message.type() === 'error' && seen.errors.push(message.text()));
  page.on('request', request => request.url().startsWith('data:') || seen.requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  const rowsOf = table => page.$$eval(`table.${table} tbody tr`, rows => rows.map(row => [...row.cells].map(cell => cell.textContent)));
  const drawnNames = () => page.$$eval('figure:not([hidden]) .node', nodes => nodes.map(node =>
    [...node.querySelectorAll('text[font-size="14"]')].map(text => text.textContent).join('\n')));
  Object.assign(seen, {
    title: await page.title(),
    names: await drawnNames(),
    pictures: await page.locator('.diagram image').count(),
    states: await rowsOf('states'),
    edges: await rowsOf('edges'),
    findings: await rowsOf('findings'),
  });

  const node = page.locator('.node').first();
  const area = await page.locator('.diagram').first().boundingBox();
  seen.node = {first: await node.boundingBox()};
  await page.mouse.move(area.x + 5, area.y + 5);
  await page.mouse.down();
  await page.mouse.move(area.x + 85, area.y + 35, {steps: 4});
  await page.mouse.up();
  seen.node.dragged = await node.boundingBox();
  await page.click('#flow [aria-label="Zoom in"]');
  seen.node.zoomed = await node.boundingBox();
  const viewBox = await page.locator('.diagram').first().getAttribute('viewBox');
  await page.mouse.move(area.x + area.width / 2, area.y + area.height / 2);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -100);
  await page.keyboard.up('Control');
  await page.locator(`figure:not([hidden]) .diagram:not([viewBox="${viewBox}"])`).waitFor();
  seen.node.wheeled = await node.boundingBox();
  await page.click('#flow [data-zoom=fit]');
  seen.node.fitted = await node.boundingBox();

  // Points at the bottom layer of the first lane.
  const tipAt = async fraction => {
    const canvas = page.locator('canvas');
    await canvas.hover({position: {x: 16 + ((await canvas.boundingBox()).width - 32) * fraction, y: 72}});
    return page.$eval('#tip', async tip => {
      const image = tip.querySelector('img');
      await image?.decode();
      return tip.hidden ? {} : {name: tip.querySelector('b').textContent, pictureWidth: image?.naturalWidth ?? 0};
    });
  };
  seen.tips = {start: await tipAt(0)};
  await page.click('#timeline [aria-label="Zoom in"]');
  seen.tips.zoomedStart = await tipAt(0);
  for (const link of (await page.locator('.findings a').all()).slice(0, 1)) {
    await link.click();
    seen.tips.finding = await tipAt(0.52);
  }

  await page.locator('table.states').first().getByRole('button', {name: 'Visits'}).click();
  seen.sortedStates = await rowsOf('states');
  const colours = () => node.locator('text').first().evaluate(text =>
    [getComputedStyle(document.body).backgroundColor, getComputedStyle(text).fill]);
  seen.colours = [await colours()];
  await page.click('#theme');
  seen.colours.push(await colours());
  for (const tab of (await page.locator('#machines button').all()).slice(1, 2)) {
    await tab.click();
    seen.secondNames = await drawnNames();
  }
  return seen;
});

// Finds its way on a page with a map of shops, the hub Pause, and a machine inside a state.
const map = file => inBrowser(async page => {
  const seen = {errors: []};
  page.on('pageerror', error => seen.errors.push(error.message));
  await page.goto(pathToFileURL(file).href);
  const figure = page.locator('figure:not([hidden])');
  const machine = () => page.locator('#machines [aria-pressed=true]').textContent();
  seen.views = [await figure.getAttribute('data-view')];
  seen.hasTimeline = await page.locator('#timeline').isVisible();
  seen.quietAtFirst = await figure.locator('.edge.quiet:visible').count();
  await figure.locator('.node', {hasText: 'Pause'}).click();
  await page.mouse.move(0, 0);
  seen.quietOfHub = await figure.locator('.edge.quiet:visible').count();

  await page.keyboard.type('/SHOP1');
  seen.found = await page.locator('#found').textContent();
  seen.stateRows = await page.locator('table.states tbody tr:visible').count();
  for (let i = 0; i < 2; ++i) await page.keyboard.press('Enter');
  seen.second = await figure.locator('.chosen text').first().textContent();
  await page.fill('#search', 'air fall');
  seen.machineFound = await machine();
  await page.fill('#search', '');
  await page.locator('#machines button', {hasText: 'screens'}).click();
  await page.click('#views [data-view=graph]');
  seen.views.push(await figure.getAttribute('data-view'));
  await page.click('#views [data-view=map]');
  await figure.locator('.inner').click();
  seen.machineOpened = await machine();
  return seen;
});

({csv, mermaid, page, map})[process.argv[2]](process.argv[3]).then(
  result => console.log(JSON.stringify(result)),
  error => {
    console.error(error);
    process.exitCode = 1;
  });
