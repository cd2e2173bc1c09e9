// Tells the host when the page may have copied something, and works the clipboard in sayso's own tab.
/* global intercept */
/* exported readClipboard, writeClipboard */

/** The host's binding. It is looked up late, because in a new tab it may arrive after this script. */
const tellCopied = () => /** @type {any} */ (window).saysoCopied?.('');

for (const type of ['copy', 'cut']) window.addEventListener(type, tellCopied, true);

// Only a secure origin has this interface.
for (const name of 'Clipboard' in window ? ['write', 'writeText'] : []) {
  intercept(Clipboard.prototype, name, (original, self, args) => {
    tellCopied();
    return Reflect.apply(original, self, args);
  });
}

function readClipboard() {
  return navigator.clipboard.readText();
}

/** @param {string} text */
async function writeClipboard(text) {
  await navigator.clipboard.writeText(text);
  // Reading waits until the browser has the text, so that another tab can paste it.
  return navigator.clipboard.readText().then(() => true);
}
