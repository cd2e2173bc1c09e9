// Reads and writes this origin's web storage. The format is `sayso_core::storage`.
/* exported readStorage, writeStorage */

/** @typedef {{name: string, value: string}} Item */

function readStorage() {
  /** @param {Storage} storage */
  const items = storage => Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '').sort()
    .map(name => ({ name: name.toWellFormed(), value: storage.getItem(name)?.toWellFormed() }));
  try {
    return { origin: location.origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage) };
  } catch {
    // A sandboxed frame has no storage.
    return null;
  }
}

/** @param {{localStorage: Item[], sessionStorage?: Item[]}} stored */
function writeStorage(stored) {
  for (const { name, value } of stored.localStorage) localStorage.setItem(name, value);
  for (const { name, value } of stored.sessionStorage ?? []) sessionStorage.setItem(name, value);
  return true;
}
