// Draws results as an SVG of bars: a panel for each quantity, each from zero and to a scale of its own.
import { byQuantity, figure, median } from './results.mjs';

const [WIDTH, MARGIN, GAP, LABEL, LONGEST_BAR, LINE] = [880, 16, 24, 186, 160, 20];
const PANEL = (WIDTH - 2 * MARGIN + GAP) / 2;
// The chart has its own background, since a page's theme may differ from the one that the browser prefers.
const STYLE = `
  svg { font: 13px system-ui, sans-serif; --paper: #fff; --ink: #1f2328; --sayso: #0969da; --other: #818b98 }
  @media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #e6edf3; --sayso: #58a6ff; --other: #6e7681 } }
  text { fill: var(--ink) } .heading { font-weight: 600 }
  .paper { fill: var(--paper) } .sayso { fill: var(--sayso) } .other { fill: var(--other) }
`;

/** @typedef {{ heading: string, bars: { side: string, value: number, shown: string }[] }} Panel */

const escape = (/** @type {string} */ text) => text.replace(/[&<>]/g, sign => `&#${sign.charCodeAt(0)};`);

/** @param {import('./results.mjs').Table} table @returns {Panel[]} */
const panelsOf = ({ title, series }) =>
  byQuantity(series.filter(({ quantity }) => quantity !== 'CPU time')).map(group => ({
    heading: `${title}: ${group[0].quantity}`,
    bars: group.map(({ side, unit, samples }) => ({ side, value: median(samples), shown: `${figure(median(samples))} ${unit}` })),
  }));

/** @param {Panel} panel @param {number} left @param {number} top */
function drawPanel({ heading, bars }, left, top) {
  const longest = Math.max(...bars.map(bar => bar.value));
  const rows = bars.map(({ side, value, shown }, at) => {
    const [y, length] = [LINE * (at + 2) - 4, Math.max(1, Math.round((LONGEST_BAR * value) / longest))];
    const bar = `<rect class="${side.startsWith('sayso') ? 'sayso' : 'other'}" x="${LABEL}" y="${y - 11}" width="${length}" height="13" rx="2"/>`;
    return `  <text y="${y}">${escape(side)}</text>${bar}<text x="${LABEL + length + 6}" y="${y}">${escape(shown)}</text>\n`;
  });
  return `<g transform="translate(${left} ${top})">\n  <text class="heading" y="14">${escape(heading)}</text>\n${rows.join('')}</g>\n`;
}

/** @param {import('./results.mjs').Results} results */
export function chart({ tables }) {
  const panels = tables.flatMap(panelsOf);
  let [drawn, top] = ['', MARGIN];
  for (let first = 0; first < panels.length; first += 2) {
    const pair = panels.slice(first, first + 2);
    drawn += pair.map((panel, at) => drawPanel(panel, MARGIN + at * PANEL, top)).join('');
    top += LINE * (1 + Math.max(...pair.map(panel => panel.bars.length))) + GAP;
  }
  const described = panels.map(({ heading, bars }) => `${heading}: ${bars.map(({ side, shown }) => `${side} ${shown}`).join('; ')}.`);
  const height = top + MARGIN + 4;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-labelledby="title" aria-describedby="figures">
<title id="title">The speed and memory of sayso, Playwright Test and bare protocol calls</title>
<desc id="figures">${escape(described.join('\n'))}</desc>
<style>${STYLE}</style>
<rect class="paper" width="100%" height="100%" rx="6"/>
${drawn}<text x="${MARGIN}" y="${top + 4}">Medians. Shorter is better. Each panel has its own scale.</text>
</svg>
`;
}
