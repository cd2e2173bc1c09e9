// Carries files to and from a browser that shares no disk with the host.
/* exported stageFile, giveFiles, newFileInput, readFile */

/** The pieces of each file that is on its way to an input. @type {Uint8Array<ArrayBuffer>[][]} */
let staged = [];

/** @param {number} index which file @param {number} place which piece @param {string} piece in base 64 */
function stageFile(index, place, piece) {
  if (place === 0) staged[index] = [];
  const letters = atob(piece), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  staged[index].push(bytes);
  return true;
}

/** @param {HTMLInputElement} input @param {{name: string, type: string, lastModified: number}[]} files */
function giveFiles(input, files) {
  const transfer = new DataTransfer();
  for (const [index, { name, ...facts }] of files.slice(0, input.multiple ? undefined : 1).entries()) {
    transfer.items.add(new File(staged[index], name, facts));
  }
  staged = [];
  input.files = transfer.files;
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
}

function newFileInput() {
  return Object.assign(document.createElement('input'), { type: 'file' });
}

/** The text of the input's file, or null unless it is UTF-8 of this size. @param {HTMLInputElement} input @param {number} size */
async function readFile(input, size) {
  try {
    const bytes = await input.files?.[0].arrayBuffer();
    return bytes?.byteLength === size ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes) : null;
  } catch {
    return null;
  }
}
