// Sets the page's date. Timers, animations and `performance.now` are left alone. It runs by itself, if a clock is set.
/* exported setClock */

/**
 * @param {number} time in milliseconds since 1970
 * @param {number | null} since the real time at which the clock showed `time`; without it, the clock stands still
 */
function setClock(time, since) {
  const page = /** @type {any} */ (window);
  const RealDate = Date, realNow = Date.now, mark = Symbol.for('sayso.clock');
  if (page[mark]) return;
  Object.defineProperty(page, mark, { value: since === null ? 'stands' : 'runs' });
  const present = () => since === null ? time : time + realNow() - since;

  RealDate.now = present;
  page.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [present()], kind),
    apply: () => new RealDate(present()).toString(),
  });

  const formats = Intl.DateTimeFormat.prototype;
  const formatOf = Object.getOwnPropertyDescriptor(formats, 'format')?.get, realParts = formats.formatToParts;
  Object.defineProperty(formats, 'format', {
    get() {
      const format = formatOf?.call(this);
      return (date = present()) => format(date);
    },
  });
  formats.formatToParts = function (date = present()) { return realParts.call(this, date); };

  const { Now, Instant } = page.Temporal ?? {};
  if (!Now) return;
  Now.instant = () => Instant.fromEpochMilliseconds(present());
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  for (const kind of ['DateTime', 'Date', 'Time']) {
    Now[`plain${kind}ISO`] = (/** @type {unknown} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${kind}`]();
  }
}
