// Which scenarios the search box and the filters leave.

/** Without case and accents. @param {string} text */
const folded = text => text.normalize('NFD').replace(/[\u0300-\u036f]/g, '').toLowerCase();

/** Words, and phrases in double quotes. @param {string} query */
const termsOf = query => [...folded(query).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);

/** @param {Entry} entry */
const headingOf = entry => [entry.id, entry.name, exampleOf(entry), `${entry.file}:${entry.line}`, ...(entry.tags ?? []).map(tag => `@${tag}`)].join('\n');

/** What is searched besides the heading. @param {Entry} entry */
function linesOf(entry) {
  const { feature, sentences, cause, attempts = [], waiver } = entry;
  const causes = [cause, ...attempts.map(attempt => attempt.cause)];
  return [
    ...sentences.flatMap(({ text, table = [], block }) => [text, ...table.map(row => row.join(' | ')), block]),
    ...causes.flatMap(one => [one?.message, one?.expected, one?.observed]),
    ...sentences.flatMap(({ steps }) => steps.flatMap(step => [...(step.incidents ?? []).map(incidentText), ...(step.console ?? []).map(error => error.message)])),
    ...injectionsOf(entry).filter(isSurvivor).map(fault => fault.description),
    ...weaknessesOf(entry).map(weakness => weakness.message),
    ...[...(entry.manual ?? []), ...(entry.triage?.votes ?? [])].map(one => dotted(one.by, one.note)),
    waiver?.reason,
    feature,
  ].filter(line => line !== undefined);
}

/** @type {Map<Entry, string>} */
const haystacks = new Map();

/** @param {Entry} entry */
function haystackOf(entry) {
  const haystack = haystacks.get(entry) ?? folded([headingOf(entry), ...linesOf(entry)].join('\n'));
  haystacks.set(entry, haystack);
  return haystack;
}

/** The scenarios that pass every filter but the verdict, in the list's order. @param {Route} filters */
function matching({ q, mark, tag, file }) {
  const wanted = termsOf(q);
  const hasMark = Object.entries(MARKS).find(([name]) => name === mark)?.[1].has;
  return files
    .flatMap(one => (!file || one.file === file ? one.group : []))
    .filter(entry => (!mark || hasMark?.(entry)) && (!tag || entry.tags?.includes(tag)))
    .filter(entry => wanted.every(term => haystackOf(entry).includes(term)));
}

/** The line that explains why a search found a scenario, unless its heading does. @param {Entry} entry @param {string[]} wanted */
function matchingLine(entry, wanted) {
  const term = wanted.find(one => !folded(headingOf(entry)).includes(one));
  return term && linesOf(entry).find(line => folded(line).includes(term));
}
