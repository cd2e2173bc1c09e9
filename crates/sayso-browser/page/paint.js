// Blacks out parts of a screenshot. It runs by itself, in a script world that the page cannot see.
/* exported paintOver */

/**
 * @param {string} image in base 64, like the result
 * @param {string} type @param {number} quality @param {number[][]} boxes
 */
async function paintOver(image, type, quality, boxes) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(image), letter => letter.charCodeAt(0))]));
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas'));
  [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  const brush = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  brush.drawImage(bitmap, 0, 0);
  for (const [x, y, width, height] of boxes) brush.fillRect(Math.floor(x) - 1, Math.floor(y) - 1, Math.ceil(width) + 3, Math.ceil(height) + 3);
  return canvas.toDataURL(type, quality).split(',')[1];
}
