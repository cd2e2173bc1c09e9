// Adds the views, the choices and the keys of this folder to the report.

for (const view of VIEWS.values()) view.update = () => isOutdated && location.reload();
VIEWS.set('review', { name: 'Review', draw: reviewView, update: updateReview });
VIEWS.set('live', { name: 'Live', draw: liveView });
SCENARIO_PARTS.push(scenarioChoices, rerunRow);
SHORTCUTS.Supervising = [
  ['Review', { r: () => go({ ...NO_PLACE, view: 'review' }) }],
  ['Next or previous card', { J: () => stepThroughCards(1), K: () => stepThroughCards(-1) }],
  ['Live', { l: () => go({ ...NO_PLACE, view: 'live' }) }],
];

// Not at `change`, which comes between the press and the release of a click on a button that redrawing replaces.
nameBox.addEventListener('input', () => {
  remember('reviewer', nameBox.value);
  keptViews.delete('review');
  if (openView === 'review' || openScenario) redraw();
  else showWaiting();
});
byId('gate').before(nameBox);
byId('app').append(toast);
byId('app').addEventListener('click', ({ target }) => target instanceof Element && target.closest('a') && toast.querySelector('.notice.note')?.remove());

// The report starts after this file.
queueMicrotask(() => {
  if (!entries.length && !location.hash) go({ view: 'live' }, 'replace');
  showWaiting();
  showLive();
  tellTrouble(history.state?.trouble);
  history.replaceState(null, '');
  setTimeout(poll, POLL_MS.busy);
});
