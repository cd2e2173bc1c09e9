// A page in a fresh context, worked by the fewest protocol calls that still use real input.
import * as inPage from './in-page.mjs';

/** @typedef {Awaited<ReturnType<typeof openPage>>} Page */

/** @param {import('../../cdp.mjs').Browser} browser @param {string} url the app's address */
export async function openPage(browser, url) {
  const { browserContextId } = await browser.send('Target.createBrowserContext');
  const { targetId } = await browser.send('Target.createTarget', { url: 'about:blank', browserContextId, width: 1280, height: 720 });
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
  /** @param {string} method @param {object} [params] */
  const send = (method, params) => browser.send(method, params, sessionId);
  await send('Page.enable');

  /** @template A, R @param {(argument: A) => R} script @param {A} argument @returns {Promise<Awaited<R>>} */
  const call = (script, argument) => browser.evaluate(`(${script})(${JSON.stringify(argument)})`, sessionId);
  /** @param {Promise<unknown>} action one that has just been started */
  const loading = action => Promise.all([browser.next('Page.loadEventFired', sessionId), action]);
  /** @param {inPage.Target} target */
  const click = async (target, clickCount = 1) => {
    const point = await call(inPage.centre, target);
    const mouse = (/** @type {object} */ event) => send('Input.dispatchMouseEvent', { ...point, ...event });
    const button = { button: 'left', clickCount };
    await Promise.all([mouse({ type: 'mouseMoved' }), mouse({ type: 'mousePressed', ...button }), mouse({ type: 'mouseReleased', ...button })]);
  };

  return {
    click,
    loading,
    /** @param {string} path */
    go: path => loading(send('Page.navigate', { url: new URL(path, url).href })),
    reload: () => loading(send('Page.reload')),
    /** Clicks what leads to another page. @param {inPage.Target} target */
    follow: (...target) => loading(click(target)),
    /** A triple click selects what the field holds. @param {inPage.Target} target @param {string} text */
    fill: (target, text) => click(target, 3).then(() => send('Input.insertText', { text })),
    /** @param {string} selector @param {string} label */
    choose: (selector, label) => loading(call(inPage.choose, [selector, label])),
    /** Answers the next dialog. @param {boolean} accept */
    answer: accept => browser.next('Page.javascriptDialogOpening', sessionId).then(() => send('Page.handleJavaScriptDialog', { accept })),
    /** @param {string[]} selectors */
    read: (...selectors) => call(inPage.read, selectors),
    /** @param {string} text */
    shown: text => call(inPage.shown, text),
    close: () => browser.send('Target.disposeBrowserContext', { browserContextId }),
  };
}
