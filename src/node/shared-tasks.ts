interface Task<T> {
  result: Promise<T>;
  controller: AbortController;
  waiting: number;
}

/** Runs one task per key, however many callers wait for it, and stops it when the last of them gives up. */
export class SharedTasks<T> {
  readonly #running = new Map<string, Task<T>>();

  join(key: string, start: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const task = this.#running.get(key) ?? this.#start(key, start);
    task.waiting++;
    if (!signal) return task.result;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        reject(signal.reason);
        if (--task.waiting > 0) return;
        this.#forget(key, task);
        task.controller.abort();
      };
      signal.addEventListener("abort", leave, { once: true });
      task.result.then(resolve, reject).finally(() => signal.removeEventListener("abort", leave));
    });
  }

  #start(key: string, start: (signal: AbortSignal) => Promise<T>): Task<T> {
    const controller = new AbortController();
    const task: Task<T> = {
      controller,
      waiting: 0,
      result: start(controller.signal).finally(() => this.#forget(key, task)),
    };
    this.#running.set(key, task);
    return task;
  }

  #forget(key: string, task: Task<T>): void {
    if (this.#running.get(key) === task) this.#running.delete(key);
  }
}
