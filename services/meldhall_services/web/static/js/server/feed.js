/** Following a feed without gaps: it resumes by seq after a lost connection, a silence or a phone's sleep. */

import { bearer, Problem } from "./api.js";

export const SILENCE_MS = 40_000; // a script cannot see a socket's pings, so a quiet connection is simply opened anew
const LONGEST_WAIT_MS = 5_000;
const LAST_ENTRIES = ["match_ended", "closed"];

/**
 * @template V
 * @typedef {object} Follower
 * @property {(frame: Frame<V>) => void} onFrame gets each entry once; a backlog or a burst comes as one frame
 * @property {(connected: boolean) => void} [onConnection]
 * @property {(problem: Problem) => void} [onProblem] the feed was refused, and has stopped
 * @property {string | null} [token]
 * @property {number} [after]
 */

/**
 * A path that ends in `/socket` is a WebSocket, which does not count against a browser's six connections to a host.
 * Any other is server-sent events.
 * @template V
 * @param {string} path @param {Follower<V>} follower
 */
export function follow(path, { onFrame, onConnection, onProblem, token, after = 0 }) {
  const read = path.endsWith("/socket") ? readSocket : readEvents;
  const lifetime = new AbortController();
  let connection = new AbortController();
  let timer = 0;
  let failures = 0;
  /** @type {Entry[]} */
  let backlog = [];
  /** What has come since the page was last told. @type {Frame<V> | null} */
  let untold = null;

  /** @param {number} delay */
  function reconnectIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(connect, delay);
  }

  /** @param {Json} message a frame, a problem, or null for a sign of life */
  function hear(message) {
    reconnectIn(SILENCE_MS);
    if (!message) return;
    if (message.code) return lose(new Problem(message));
    failures = 0;
    after = message.seq;
    backlog.push(...message.entries);
    if (!message.view) return;
    if (LAST_ENTRIES.includes(backlog.at(-1)?.type ?? "")) disconnect();
    if (!untold) setTimeout(tell); // behind the messages that are waiting, so that a slow device never falls behind
    untold = { ...message, entries: [...(untold?.entries ?? []), ...backlog] };
    backlog = [];
    onConnection?.(true);
  }

  function tell() {
    const frame = untold;
    untold = null;
    if (frame) onFrame(frame);
  }

  /** @param {unknown} error */
  function lose(error) {
    connection.abort();
    if (error instanceof Problem && !error.passing && error.status < 500) {
      stop();
      return onProblem?.(error);
    }
    onConnection?.(false);
    reconnectIn(Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2));
  }

  function connect() {
    if (lifetime.signal.aborted) return;
    connection.abort();
    connection = new AbortController();
    const { signal } = connection;
    reconnectIn(SILENCE_MS);
    /** @param {unknown} error */
    const ended = (error) => signal.aborted || lose(error);
    read(path, token, after, signal, (message) => signal.aborted || deliver(hear, message)).then(ended, ended);
  }

  function stop() {
    disconnect();
    untold = null;
  }

  function disconnect() {
    lifetime.abort();
    connection.abort();
    clearTimeout(timer);
  }

  addEventListener("online", connect, { signal: lifetime.signal });
  addEventListener("offline", lose, { signal: lifetime.signal });
  document.addEventListener("visibilitychange", () => document.hidden || connect(), { signal: lifetime.signal });
  connect();
  return { stop, reconnect: connect };
}

/**
 * A fault in the page's own code is reported, and not taken for a lost connection.
 * @param {(message: Json) => void} hear @param {Json} message
 */
function deliver(hear, message) {
  try {
    hear(message);
  } catch (error) {
    reportError(error);
  }
}

/**
 * @callback Reader settles when the connection ends
 * @param {string} path @param {string | null | undefined} token @param {number} after @param {AbortSignal} signal
 * @param {(message: Json) => void} hear
 * @returns {Promise<void>}
 */

/** @type {Reader} */
function readSocket(path, token, after, signal, hear) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + path);
  socket.onopen = () => (signal.aborted ? socket.close() : socket.send(JSON.stringify({ token, after })));
  socket.onmessage = (event) => hear(JSON.parse(event.data));
  signal.onabort = () => socket.readyState === WebSocket.OPEN && socket.close();
  return new Promise((resolve) => socket.addEventListener("close", () => resolve()));
}

/** `EventSource` can send no token, and tells no refusal from an outage. @type {Reader} */
export async function readEvents(path, token, after, signal, hear) {
  const response = await fetch(path, { signal, headers: { ...bearer(token), "Last-Event-ID": String(after) } });
  if (!response.ok || !response.body) throw await Problem.of(response);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) hear(line.startsWith("data: ") ? JSON.parse(line.slice(6)) : null);
  }
}
