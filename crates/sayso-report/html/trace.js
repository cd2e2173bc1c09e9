// From each requirement to its rules, their scenarios, the verdicts and the evidence; and what is not covered.

/** @param {Basis} rule */
const ruleBadges = rule => [badge(isBinding(rule) ? 'tag' : 'warning', rule.status), rule.stale && badge('warning', 'stale')];

function traceParts() {
  const ruled = about.requirements?.filter(requirement => requirement.rules.length) ?? [];
  const { uncovered } = embedded;
  return [
    ruled.length && overviewPart('Requirements', 'with their rules and scenarios', shortList('causes trace', ruled, 12, requirementCard)),
    uncovered.length && overviewPart('Not covered', 'no scenario tests this', shortList('card rows uncovered', uncovered, 8, gap => h('bdi', '', gap))),
  ];
}

/** @param {Requirement} requirement */
function requirementCard({ file, line, text, rules }) {
  return h('article', 'card cause',
    h('div', 'cause-head',
      h('div', 'cause-text',
        h('h3', '', h('bdi', '', text), ' ', !line && badge('warning', 'stale')),
        h('p', 'muted', h('bdi', '', line ? `${file}:${line}` : `${file} no longer says this`)),
      ),
    ),
    h('ul', 'rows', rules.map(ruleItem)),
  );
}

/** @param {Rule} rule */
function ruleItem(rule) {
  const ran = entries.filter(entry => entry.rules?.some(({ id }) => id === rule.id));
  const others = rule.scenarios.filter(one => !ran.some(entry => entry.line === one.line && entry.name === one.name));
  return h('li', '',
    h('div', 'rule',
      h('p', '', h('strong', '', rule.id), ' ', h('bdi', '', rule.text), ' ', badge('tag', rule.class), ' ', ruleBadges(rule)),
      h('p', 'muted', h('q', '', h('bdi', '', rule.quote))),
    ),
    ran.map(entry => link(placeOf(entry), 'line', h('span', 'count', statusIcon(signOf(entry))), h('span', 'name', titleOf(entry)), ' ', h('bdi', 'muted', entry.cause?.message), icon('next'))),
    others.map(one => h('p', 'line', h('span', 'count', statusIcon('not_run')), h('span', 'name', titleOf(one)), ' ', h('bdi', 'muted', `${one.file}:${one.line}`))),
  );
}

/** The rules that a scenario tests. @param {Entry} entry */
function ruleNotices(entry) {
  return entry.rules?.map(rule => h('p', `notice ${isBinding(rule) ? '' : 'warning'}`, icon(isBinding(rule) ? 'note' : 'warning'), h('span', '', h('bdi', '', `${rule.id}: ${rule.text}`), ' ', ruleBadges(rule))));
}
