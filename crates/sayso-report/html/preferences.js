// What the reader prefers, kept in the browser where it allows that: the theme, and whether shortcuts are on.

/** @param {string} name */
function recall(name) {
  try {
    return localStorage.getItem(`sayso-${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} name @param {string | undefined} value */
function remember(name, value) {
  try {
    if (value) localStorage.setItem(`sayso-${name}`, value);
    else localStorage.removeItem(`sayso-${name}`);
  } catch {
    // The choice then lasts until the page is closed.
  }
}

/** The theme is the system's until it is switched, and again once it is switched back. */
function setUpTheme() {
  const [button, systemIsDark] = [byId('theme'), matchMedia('(prefers-color-scheme: dark)')];
  let chosen = recall('theme');
  const apply = () => {
    document.documentElement.dataset.theme = chosen ?? 'system';
    button.ariaPressed = String(chosen ? chosen === 'dark' : systemIsDark.matches);
  };
  button.addEventListener('click', () => {
    const dark = button.ariaPressed !== 'true';
    chosen = dark === systemIsDark.matches ? undefined : dark ? 'dark' : 'light';
    remember('theme', chosen);
    apply();
  });
  systemIsDark.addEventListener('change', apply);
  fill(button, icon('theme'));
  apply();
}
