/** Carries the DevTools protocol's messages, as JSON. A `MessagePort` is one. */
export interface Channel {
  postMessage(message: string): void;
  on(event: "message", listener: (message: string) => void): unknown;
  on(event: "close", listener: () => void): unknown;
  close(): Promise<void> | void;
}
