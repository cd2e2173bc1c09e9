// What the host may call. The files of this folder are joined inside one function, so nothing else reaches the page.
/* global quiet, snapshot, isAsRead, nodeNumbered, aim, aimThrough, hovered, arrival, reveal, scrollPane, prepareField,
   selectOption, isFileInput, hold, readStorage, writeStorage, readClipboard, writeClipboard, stageFile,
   giveFiles, newFileInput, readFile */

Object.defineProperty(window, Symbol.for('sayso'), {
  value: {
    quiet, snapshot, isAsRead, nodeNumbered, aim, aimThrough, hovered, arrival, reveal, scrollPane, prepareField,
    selectOption, isFileInput, hold, readStorage, writeStorage, readClipboard, writeClipboard, stageFile,
    giveFiles, newFileInput, readFile,
  },
});
