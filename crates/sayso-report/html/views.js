// The views besides a scenario's. `sayso report --serve` adds to these tables before the report starts.

/**
 * By the route's `view`, in the order of the bar. `update` is called whenever the route changes while the view is open.
 * @type {Map<string, { name: string, draw: () => HTMLElement, update?: () => unknown }>}
 */
const VIEWS = new Map([
  ['', { name: 'Overview', draw: overview }],
  ['sign-off', { name: 'Sign-off', draw: signOff }],
]);

/** What stands under a scenario's spec, besides its attempts and its command. @type {((entry: Entry) => Leaf)[]} */
const SCENARIO_PARTS = [];
