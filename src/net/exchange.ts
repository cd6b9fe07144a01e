// One request and its answer. undici's `dispatch` gives the body as plain chunks, which costs far less than a stream.

import type { Dispatcher } from "undici";
import type { Chunks } from "../core/streams.ts";

/** With this much unread, the socket is paused until the reader catches up. */
const BUFFERED_BYTES = 65_536;

export type Head = Pick<Dispatcher.ResponseData, "statusCode" | "headers">;

export class Exchange {
  readonly #chunks: Uint8Array[] = [];
  #buffered = 0;
  #head: Head | undefined;
  #isWhole = false;
  #failure: { error: unknown } | undefined;
  #controller: Dispatcher.DispatchController | undefined;
  #wake: (() => void) | undefined;

  async send(dispatcher: Dispatcher, options: Dispatcher.DispatchOptions): Promise<Head> {
    dispatcher.dispatch(options, {
      onRequestStart: (controller) => {
        this.#controller = controller;
        if (this.#failure) controller.abort(this.#failure.error as Error);
      },
      onResponseStart: (_, statusCode, headers) => {
        // An interim answer, such as 103 Early Hints, comes before the real one.
        if (statusCode >= 200) this.#head = { statusCode, headers };
        this.#wake?.();
      },
      onResponseData: (controller, chunk) => {
        this.#chunks.push(chunk);
        this.#buffered += chunk.length;
        if (this.#buffered >= BUFFERED_BYTES) controller.pause();
        this.#wake?.();
      },
      onResponseEnd: () => {
        this.#isWhole = true;
        this.#wake?.();
      },
      onResponseError: (_, error) => this.abort(error),
    });
    while (!this.#head) await this.#nextEvent();
    return this.#head;
  }

  /** The bytes as they were sent. `onChunk` is told the size of each. */
  async *body(onChunk: (bytes: number) => void): Chunks {
    while (!this.#isWhole || this.#chunks.length > 0) {
      const chunk = this.#chunks.shift();
      if (!chunk) await this.#nextEvent();
      else {
        this.#buffered -= chunk.length;
        if (this.#buffered < BUFFERED_BYTES) this.#controller?.resume();
        onChunk(chunk.length);
        yield chunk;
      }
    }
  }

  /** Rejects a pending read at once, even while still connecting. Does nothing once the response is complete. */
  abort(error: unknown): void {
    if (this.#isWhole || this.#failure) return;
    this.#failure = { error };
    this.#controller?.abort(error as Error);
    this.#wake?.();
  }

  #nextEvent(): Promise<void> {
    if (this.#failure) throw this.#failure.error;
    return new Promise((resolve) => (this.#wake = resolve));
  }
}
