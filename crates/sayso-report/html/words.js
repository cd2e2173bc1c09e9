// How numbers, times, verdicts and spans are put into words.

const STATUS_NAMES = { pass: 'Passed', fail: 'Failed', inconclusive: 'Inconclusive', judged: 'Judged pass', note: 'Note', not_run: 'Not run' };
const AUTHOR_NAMES = { grammar: 'the grammar', glossary: 'the glossary', person: 'a person', model: 'a model', exploration: 'exploration' };
const AUTHORITY_NAMES = { spec: 'Spec', proposed: 'Proposed', implicit: 'Implicit', relation: 'Relation', judged: 'Judged' };
const AUTHORITY_MEANINGS = { spec: 'a sentence of the spec', proposed: 'a drafted rule that waits for approval', implicit: 'something that no app should do', relation: 'two views that must agree', judged: 'a model’s opinion' };
const STANDING_NAMES = { applies: 'Applies', expired: 'Expired', differs: 'Fails differently', fixed: 'No longer needed' };

/** @param {number} count */
const number = count => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** @param {number} count @param {string} one @param {string} [many] */
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

/** Messages start in lower case, which suits a terminal. @param {string} text */
const capital = text => text.replace(/^[a-z]+(?= )/, word => word[0].toUpperCase() + word.slice(1));

/** A message, with what it puts in backticks as code. @param {string} message */
const prose = message => h('bdi', '', capital(message).split(/`([^`]+)`/).map((part, at) => (at % 2 ? h('code', '', part) : part)));

/** @param {(string | false | 0 | undefined)[]} parts */
const dotted = (...parts) => parts.filter(Boolean).join(' · ');

/** @param {number} ms */
function duration(ms) {
  const seconds = Math.round(ms / 1000);
  if (ms < 1000) return `${ms} ms`;
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** In UTC, so that everyone who prints the report gets the same page. @param {number} ms since 1970 */
function dateAndTime(ms) {
  const stamp = ms > 0 && new Date(ms).toJSON();
  return stamp ? `${stamp.slice(0, 10)} ${stamp.slice(11, 16)} UTC` : '';
}

/** @param {{ line: number, cell?: string }} place */
const lineOf = place => place.cell ?? `line ${place.line}`;

/** @param {Incident} incident */
function incidentText(incident) {
  if (incident.kind === 'exception') return `Uncaught exception: ${incident.message}`;
  if (incident.kind === 'server_error') return `HTTP ${incident.status} from ${incident.method} ${incident.url}`;
  return `No answer to ${incident.method} ${incident.url} (${incident.error})`;
}

/** The text before, within and after a span of UTF-8 bytes. A span that does not fit covers it all. @param {string} text @param {Span} span */
function splitAt(text, { start, end }) {
  const bytes = new TextEncoder().encode(text);
  const isBoundary = (/** @type {number} */ at) => at === bytes.length || (at < bytes.length && bytes[at] >> 6 !== 0b10);
  if (start >= end || !isBoundary(start) || !isBoundary(end)) return ['', text, ''];
  return [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)].map(part => new TextDecoder().decode(part));
}

/** A sentence with the words at fault underlined. @param {Pick<Cause, 'sentence' | 'words'>} cause @param {Verdict} verdict */
function underlined(cause, verdict) {
  const [before, within, after] = splitAt(cause.sentence, cause.words);
  return h('bdi', '', before, h('mark', `fault ${verdict}`, within), after);
}

/** A step, with its verb and its quoted text set off. @param {string} step */
function stepCode(step) {
  const [verb] = /^[a-z-]*/.exec(step) ?? [''];
  const parts = step.slice(verb.length).split(/("(?:[^"\\]|\\.)*")/);
  return h('code', 'step-code', h('b', '', verb), parts.map((part, at) => (at % 2 ? h('bdi', 'quoted', part) : part)));
}

/** An address, which is a link only if it is of the web. @param {string} url */
function webLink(url) {
  return /^https?:\/\//i.test(url) ? h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, url) : url;
}
