// Pictures of the page, with their targets outlined, and the viewer that enlarges them.

/** @typedef {{ image: string, caption: string, frame?: Frame, targets?: Box[] }} Picture */

/** The address of a file inside the report's folder. Any other path has none. @param {string} path */
function addressInFolder(path) {
  const parts = path.split('/');
  const inside = parts.every(part => part && part !== '..' && !/[\\:]/.test(part));
  return inside ? parts.map(encodeURIComponent).join('/') : undefined;
}

/** The page before a step or after it. An action's later frame may hold the next action's target. @param {Scenario} scenario @param {Step} step @param {'before' | 'after'} side */
function pictureOfStep({ recording = [] }, step, side) {
  const frame = recording[step[side] ?? -1];
  if (!frame) return undefined;
  const reads = side === 'after' && /^(expect|require|judge|mark|wait until|let(?! \S+ = fixture )) /.test(step.step);
  const targets = ((side === 'before' || reads) && frame.targets) || [];
  const isInView = (/** @type {Box} */ [x, y, width, height]) => x < frame.width && y < frame.height && x + width > 0 && y + height > 0;
  const unseen = targets.length && !targets.some(isInView) ? '; the target is out of view' : '';
  const caption = (side === 'before' ? 'Before' : reads ? 'The page as it was read' : 'After') + unseen;
  return /** @type {Picture} */ ({ image: frame.image, caption, frame, targets: targets.filter(isInView) });
}

/** @param {Cause} [cause] @returns {Picture | undefined} */
const pictureOfCause = cause => (cause?.screenshot ? { image: cause.screenshot, caption: 'The page when the scenario stopped' } : undefined);

/** The best picture of where a scenario ended. @param {Scenario} scenario */
function lastPictureOf(scenario) {
  const step = stepsOf(scenario).findLast(one => one.status === 'fail' || one.status === 'inconclusive');
  return (step && (pictureOfStep(scenario, step, 'after') ?? pictureOfStep(scenario, step, 'before'))) ?? pictureOfCause(scenario.cause);
}

/** A place for one picture after another. It keeps its image element, so that a recording does not flicker. */
function createScreen() {
  const becomes = (/** @type {string} */ state) => () => element.classList.add(state);
  const image = h('img', { loading: 'lazy', draggable: 'false', load: becomes('loaded'), error: becomes('missing') });
  const outlines = h('span', 'outlines');
  const element = h('span', 'screen', image, outlines, h('span', 'absence', 'This picture is not in the report’s folder.'));
  /** @param {Picture} picture */
  const display = ({ image: path, caption, frame, targets = [] }) => {
    const address = addressInFolder(path);
    if (address !== image.getAttribute('src')) {
      element.classList.toggle('missing', !address);
      if (address) image.src = address;
      else image.removeAttribute('src');
    }
    image.alt = targets.length ? `${caption}, with the target outlined` : caption;
    element.style.setProperty('--shape', frame?.width && frame.height ? String(frame.width / frame.height) : null);
    element.classList.toggle('unsized', !frame);
    fill(outlines, frame && targets.map(box => outline(box, frame)));
  };
  return { element, display };
}

/** @param {Box} box @param {Frame} frame */
function outline([x, y, width, height], frame) {
  const [element, across, down] = [h('span', 'target'), 100 / frame.width, 100 / frame.height];
  Object.assign(element.style, { left: `${x * across}%`, top: `${y * down}%`, width: `${width * across}%`, height: `${height * down}%` });
  return element;
}

/** @param {Picture} picture */
function screenWith(picture) {
  const { element, display } = createScreen();
  display(picture);
  return element;
}

/** @param {Picture} picture @param {Picture[]} album the pictures that the viewer can move between */
function thumbnail(picture, album) {
  const click = () => enlarge(album, album.indexOf(picture));
  return h('button', { class: 'thumbnail', type: 'button', 'aria-label': `Enlarge: ${picture.caption}`, click }, screenWith(picture));
}

/** @param {(Picture | undefined)[]} pictures */
function gallery(pictures) {
  const album = pictures.filter(picture => picture !== undefined);
  return album.length && h('div', 'gallery', album.map(picture => h('figure', '', thumbnail(picture, album), h('figcaption', '', picture.caption))));
}

/** @param {Picture[]} album @param {number} at */
function enlarge(album, at) {
  const viewer = /** @type {HTMLDialogElement} */ (byId('viewer'));
  const turn = (/** @type {number} */ by) => {
    at = (at + by + album.length) % album.length;
    const { caption, frame } = album[at];
    fill(byId('viewer-title'), caption, ' ', frame && h('bdi', 'muted', frame.url));
    fill(byId('viewer-picture'), screenWith(album[at]));
  };
  fill(byId('viewer-tools'), album.length > 1 && [toolButton('Previous picture', 'previous', () => turn(-1)), toolButton('Next picture', 'next', () => turn(1))]);
  viewer.onkeydown = ({ key }) => void (key === 'ArrowLeft' ? turn(-1) : key === 'ArrowRight' && turn(1));
  turn(0);
  viewer.showModal();
}
