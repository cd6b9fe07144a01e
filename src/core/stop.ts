/** Resolves to undefined as soon as `stop` fires, without waiting for `work`. */
export function untilStopped<T>(work: Promise<T>, stop: AbortSignal | undefined): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const leave = (): void => resolve(undefined);
    if (stop?.aborted) leave();
    stop?.addEventListener("abort", leave);
    work.then(resolve, reject).finally(() => stop?.removeEventListener("abort", leave));
  });
}
