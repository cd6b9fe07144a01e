// A client for the DevTools protocol. Playwright cannot hold a new frame or worker until its requests are intercepted,
// and its routes let every page read every origin.

import { EventEmitter } from "node:events";
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import type { Channel } from "./channel.ts";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

interface Connection {
  channel: Channel;
  /** By session id. The browser's own session is under undefined. */
  sessions: Map<string | undefined, Session>;
  lastId: number;
}

interface Message {
  sessionId?: string;
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
}

/** A session with the browser, or with one page, frame or worker. */
export class Session {
  readonly #connection: Connection;
  readonly #id: string | undefined;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  readonly #children = new Map<string, Session>();
  #endedBy: Error | undefined;

  static connect(channel: Channel): Session {
    const connection: Connection = { channel, sessions: new Map(), lastId: 0 };
    const browser = new Session(connection, undefined);
    channel.on("message", (json) => {
      const message: Message = JSON.parse(json);
      const session = connection.sessions.get(message.sessionId);
      if (session) session.#dispatch(message);
    });
    channel.on("close", () => browser.#end("it ended"));
    return browser;
  }

  private constructor(connection: Connection, id: string | undefined) {
    this.#connection = connection;
    this.#id = id;
    connection.sessions.set(id, this);
    this.on("Inspector.targetCrashed", () => this.#end("the page crashed it"));
    this.on("Target.detachedFromTarget", ({ sessionId }) => {
      const child = this.#children.get(sessionId);
      if (child) child.#end("the page was closed");
      this.#children.delete(sessionId);
    });
  }

  /** The session with a target that this one has attached to. */
  child(sessionId: string): Session {
    const child = new Session(this.#connection, sessionId);
    this.#children.set(sessionId, child);
    return child;
  }

  get hasEnded(): boolean {
    return this.#endedBy !== undefined;
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]["paramsType"]
  ): Promise<Commands[Method]["returnType"]> {
    if (this.#endedBy) return Promise.reject(this.#endedBy);
    const id = ++this.#connection.lastId;
    this.#connection.channel.postMessage(JSON.stringify({ id, method, params, sessionId: this.#id }));
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Returns an unsubscribe function. Listener errors are ignored, since commands fail once a target is gone. */
  on<Event extends keyof Events>(event: Event, listener: (...params: Events[Event]) => unknown): () => void {
    const callListener = async (...params: unknown[]): Promise<unknown> => listener(...(params as Events[Event]));
    const ignoringErrors = (...params: unknown[]): unknown => callListener(...params).catch(() => {});
    this.#events.on(event, ignoringErrors);
    return () => this.#events.off(event, ignoringErrors);
  }

  #dispatch({ id = 0, result, error, method, params }: Message): void {
    if (method) this.#events.emit(method, params);
    else if (error) this.#waiting.get(id)?.reject(new Error(error.message));
    else this.#waiting.get(id)?.resolve(result as never);
    this.#waiting.delete(id);
  }

  #end(why: string): void {
    this.#endedBy ??= new Error(why);
    this.#connection.sessions.delete(this.#id);
    for (const { reject } of this.#waiting.values()) reject(this.#endedBy);
    for (const child of this.#children.values()) child.#end(why);
    this.#waiting.clear();
  }
}
