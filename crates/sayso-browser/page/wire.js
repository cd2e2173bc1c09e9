// Writes a snapshot's nodes compactly, and as differences where the host has the snapshot before. See `src/wire.rs`.
/* exported contentOf, Wire */

/** A node is its number, its depth, its flags, and its box in tenths of a pixel. */
const ROW = 7;

/** What a node says, as JSON: a tag, a text, and then names and values. @param {string[]} parts */
function contentOf(parts) {
  return JSON.stringify(parts.map(part => part.toWellFormed()));
}

class Wire {
  /** @type {number[]} */
  rows = [];
  /** @type {string[]} */
  contents = [];

  /** @param {number} number @param {number} depth @param {number} flags
   * @param {{x: number, y: number, width: number, height: number}} box @param {string} content */
  add(number, depth, flags, box, content) {
    this.rows.push(number, depth, flags, Math.round(box.x * 10), Math.round(box.y * 10), Math.round(box.width * 10), Math.round(box.height * 10));
    this.contents.push(content);
  }

  /** The members `contents` and `edits` of a reply, as JSON. @param {Wire} earlier */
  since(earlier) {
    const { rows, contents } = this;
    /** @type {Map<string, number>} */
    const sent = new Map();
    /** @type {number[]} */
    const edits = [];
    /** Where each node was; only needed once nodes have come or gone. @type {Map<number, number> | undefined} */
    let places;
    let next = 0;
    let isCopying = false;
    for (let index = 0; index < contents.length; index++) {
      const start = index * ROW, content = contents[index];
      let place = next;
      if (earlier.rows[place * ROW] !== rows[start]) {
        places ??= new Map(earlier.contents.map((_, at) => [earlier.rows[at * ROW], at]));
        place = places.get(rows[start]) ?? -1;
      }
      const saysTheSame = place >= 0 && earlier.contents[place] === content;
      const old = earlier.rows, was = place * ROW;
      const isSame = saysTheSame && old[was + 1] === rows[start + 1] && old[was + 2] === rows[start + 2]
        && old[was + 5] === rows[start + 5] && old[was + 6] === rows[start + 6];
      if (isSame) {
        const across = rows[start + 3] - old[was + 3], down = rows[start + 4] - old[was + 4], end = edits.length;
        if (isCopying && place === next && edits[end - 2] === across && edits[end - 1] === down) edits[end - 3]++;
        else edits.push(0, place, 1, across, down);
      } else {
        for (let at = 0; at < ROW; at++) edits.push(rows[start + at]);
        if (!saysTheSame && !sent.has(content)) sent.set(content, sent.size);
        edits.push(saysTheSame ? -1 - place : sent.get(content) ?? 0);
      }
      isCopying = isSame;
      if (place >= 0) next = place + 1;
    }
    return `"contents":[${[...sent.keys()].join()}],"edits":[${edits.join()}]`;
  }
}
