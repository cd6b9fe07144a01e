// The page's clock runs in real time, but can be moved ahead while the page has nothing to do but wait for a timer.
// Chromium's own virtual time will not serve: it stops drawing frames, and with them IntersectionObserver.

const CLOCK = `globalThis[Symbol.for("canicrawl clock")]`;

/** Timers this close together run in one step, though the first of them may have started a request. */
const STEP_MS = 100;

/** Runs in the page before its own scripts. */
export const INSTALL_CLOCK = `{
  const real = { setTimeout, clearTimeout, requestAnimationFrame, Date, now: performance.now.bind(performance) };
  const timers = new Map();
  const { port1, port2 } = new MessageChannel();
  const nextTask = () => new Promise((resume) => { port1.onmessage = resume; port2.postMessage(0); });
  let ahead = 0;
  let lastId = 0;
  const now = () => real.now() + ahead;

  const arm = (timer) => {
    real.clearTimeout.call(globalThis, timer.native);
    timer.native = real.setTimeout.call(globalThis, () => fire(timer), Math.ceil(timer.due - now()));
  };
  const clear = (id) => {
    real.clearTimeout.call(globalThis, timers.get(Number(id))?.native);
    timers.delete(Number(id));
  };
  const fire = (timer) => {
    timer.due = now() + Math.max(timer.delay, 4);
    if (timer.repeats) arm(timer);
    else clear(timer.id);
    if (typeof timer.action === "function") timer.action.apply(globalThis, timer.args);
    else (0, eval)(String(timer.action));
  };
  const setter = (repeats) => (action, delay, ...args) => {
    const timer = { id: ++lastId, action, args, repeats, delay: Math.max(0, delay | 0) };
    timer.due = now() + timer.delay;
    timers.set(timer.id, timer);
    arm(timer);
    return timer.id;
  };
  const earliest = () => {
    let first;
    for (const timer of timers.values()) if (!first || timer.due < first.due) first = timer;
    return first;
  };

  const setTimer = setter(false);
  Object.assign(globalThis, { setTimeout: setTimer, setInterval: setter(true), clearTimeout: clear, clearInterval: clear });
  globalThis.requestAnimationFrame = (draw) => real.requestAnimationFrame.call(globalThis, (time) => draw(time + ahead));
  performance.now = now;
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    setTimer(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), ms);
    return controller.signal;
  };
  // The native XHR timeout ignores this clock, so it is disabled. Our own request timeout still applies.
  Object.defineProperty(XMLHttpRequest.prototype, "timeout", { value: 0, writable: true });
  const today = () => real.Date.now() + Math.round(ahead);
  globalThis.Date = real.Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [today()], subclass),
    get: (target, key) => (key === "now" ? today : target[key]),
  });

  ${CLOCK} = {
    postpone(ms) {
      for (const timer of timers.values()) {
        if (timer.delay < ${STEP_MS}) continue;
        timer.due += ms;
        arm(timer);
      }
    },
    async step(most) {
      const start = now();
      const end = Math.min(start + most, Math.max(start, earliest()?.due ?? Infinity) + ${STEP_MS});
      for (let timer = earliest(); timer?.due <= end && now() <= end; timer = earliest()) {
        ahead += Math.max(0, timer.due - now());
        try { fire(timer); } catch (error) { reportError(error); }
        await nextTask();
      }
      ahead += Math.max(0, end - now());
      for (const timer of timers.values()) arm(timer);
      return now() - start;
    },
  };
}`;

/** Delays the page's timers, so that they do not expire while our rate limit delays its requests. */
export function postponeTimers(ms: number): string {
  return `${CLOCK}.postpone(${ms})`;
}

/** Moves the clock past the next timer, but by no more than `most` milliseconds, and gives how far it went. */
export function stepClock(most: number): string {
  return `${CLOCK}.step(${most})`;
}
