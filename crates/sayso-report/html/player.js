// Plays a scenario's recording. A run is too quick to watch, so each moment is held for a time that can be followed.

/** @typedef {{ picture: Picture, frame: Frame, sentence: number, step?: Step }} Moment */

const SHORTEST_HOLD = 800;
const LONGEST_HOLD = 2500;
const SPEEDS = [0.5, 1, 2, 4];
let chosenSpeed = 1;

/** Each frame once for every step that refers to it, or once by itself. @param {Scenario} scenario @returns {Moment[]} */
function momentsOf(scenario) {
  const steps = scenario.sentences.flatMap(({ steps }, sentence) => steps.map(step => ({ step, sentence })));
  return (scenario.recording ?? []).flatMap((frame, at) => {
    const uses = steps.flatMap(({ step, sentence }) =>
      /** @type {const} */ (['before', 'after']).flatMap(side => {
        const picture = step[side] === at && pictureOfStep(scenario, step, side);
        return picture ? [{ picture, frame, sentence, step }] : [];
      }),
    );
    if (uses.length) return uses;
    const sentence = steps.findLast(({ step }) => (step.at_ms ?? Infinity) <= frame.at_ms)?.sentence ?? 0;
    return /** @type {Moment[]} */ ([{ picture: { image: frame.image, caption: 'The page', frame, targets: frame.targets }, frame, sentence }]);
  });
}

/** @param {Scenario} scenario which has a recording @param {(sentence: number) => void} follow is told the sentence being carried out */
function createPlayer(scenario, follow) {
  const moments = momentsOf(scenario);
  const last = moments.length - 1;
  let [at, timer, following] = [0, 0, false];

  const stage = createScreen();
  const [address, caption, clock] = [h('bdi', 'address'), h('div', 'caption'), h('span', 'clock')];
  const playButton = h('button', { class: 'tool primary', type: 'button', click: toggle });
  const slider = h('input', { type: 'range', min: 0, max: last, 'aria-label': 'Position in the recording', input: () => seek(slider.valueAsNumber) });
  const speeds = SPEEDS.map(speed => h('option', { value: speed, selected: speed === chosenSpeed }, `${speed}×`));
  const speed = h('select', { 'aria-label': 'Speed', change: () => (chosenSpeed = Number(speed.value)) }, speeds);
  const ticks = moments.map(({ step }) => h('span', step?.status === 'fail' || step?.status === 'inconclusive' ? step.status : ''));
  const zoom = () => {
    pause();
    enlarge(moments.map(moment => moment.picture), at);
  };
  const element = h('div', 'player',
    h('div', 'window', address, h('button', { class: 'thumbnail', type: 'button', 'aria-label': 'Enlarge this frame', click: zoom }, stage.element)),
    h('div', 'controls',
      playButton,
      toolButton('Previous frame', 'previous', () => seek(at - 1)),
      toolButton('Next frame', 'next', () => seek(at + 1)),
      h('div', 'track', h('div', { class: 'ticks', 'aria-hidden': 'true' }, ticks), slider),
      clock,
      speed,
    ),
    caption,
  );

  function draw() {
    const { picture, frame, sentence, step } = moments[at];
    const spoken = scenario.sentences[sentence];
    stage.display(picture);
    fill(address, frame.url);
    fill(clock, `${at + 1} / ${moments.length}`);
    fill(caption,
      spoken && h('p', 'spoken', statusIcon(signOfSentence(spoken)), h('bdi', '', spoken.text)),
      step && stepCode(step.step),
      h('p', 'origin', `${picture.caption}, ${duration(frame.at_ms)} into the scenario`),
    );
    slider.valueAsNumber = at;
    slider.ariaValueText = legible(`Frame ${at + 1} of ${moments.length}: ${spoken?.text ?? ''}`);
    ticks.forEach((tick, place) => tick.classList.toggle('played', place <= at));
  }

  /** @param {number} to */
  function move(to) {
    at = Math.min(Math.max(to, 0), last);
    draw();
    following = true;
    follow(moments[at].sentence);
    following = false;
  }

  /** @param {number} to */
  function seek(to) {
    pause();
    move(to);
  }

  /** @param {number} next the timer of the next frame, or 0 for none */
  function setTimer(next) {
    clearTimeout(timer);
    if (!timer || !next) fill(playButton, icon(next ? 'pause' : 'play'));
    timer = next;
    playButton.title = playButton.ariaLabel = timer ? 'Pause' : 'Play';
  }

  function pause() {
    setTimer(0);
  }

  /** @param {number} from */
  function play(from) {
    move(from);
    if (at === last) return pause();
    const next = moments[at + 1];
    const address = addressInFolder(next.picture.image);
    if (address) new Image().src = address;
    const hold = Math.min(Math.max(next.frame.at_ms - moments[at].frame.at_ms, SHORTEST_HOLD), LONGEST_HOLD);
    setTimer(setTimeout(() => play(at + 1), hold / chosenSpeed));
  }

  function toggle() {
    if (timer) pause();
    else play(at === last ? 0 : at);
  }

  /** Goes to where a sentence starts, or to the last moment before it. @param {number} sentence */
  function showSentence(sentence) {
    if (following) return;
    if (moments[at].sentence !== sentence) {
      const start = moments.findIndex(moment => moment.sentence === sentence);
      at = start >= 0 ? start : Math.max(moments.findLastIndex(moment => moment.sentence < sentence), 0);
      pause();
    }
    draw();
  }

  pause();
  return { element, toggle, pause, showSentence, step: (/** @type {number} */ by) => seek(at + by) };
}
