/** Requests to the gateway. A token goes in a header, and a request whose outcome is unknown is sent again. */

import { hex } from "../fair/bytes.js";

/** @typedef {"json" | "text" | "blob"} Reading */

const ATTEMPTS = 6;
const PATIENCE_MS = 20_000;

/** An answer other than success. `code` is stable, and `message` is fit to show; status 0 is no answer at all. */
export class Problem extends Error {
  /** @param {Pick<Schemas["Problem"], "status" | "detail" | "retry_after"> & {code: string}} problem */
  constructor({ status, code, detail, retry_after }) {
    super(detail);
    this.status = status;
    this.code = code;
    this.retryAfter = retry_after ?? 0;
  }

  /** Whether the same request may do better later. */
  get passing() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }

  /** @param {Response} response */
  static async of(response) {
    const fallback = { status: response.status, code: "http", detail: `The server answered ${response.status}` };
    return new Problem({ ...fallback, ...(await response.json().catch(() => ({}))) });
  }
}

/**
 * @param {string} path @param {{token?: string | null, patience?: number, as?: Reading}} [options]
 * @returns {Promise<Json>}
 */
export function get(path, { token, patience, as } = {}) {
  return send(path, { headers: bearer(token) }, patience, as);
}

/**
 * A Blob is sent as it is, and anything else as JSON. Give a saved `key` to get a lost answer again after a reload.
 * @param {string} path @param {unknown} [body] @param {{token?: string | null, key?: string}} [options]
 * @returns {Promise<Json>}
 */
export function post(path, body, { token, key = uuid() } = {}) {
  const raw = body instanceof Blob;
  const type = raw ? "application/octet-stream" : "application/json";
  const headers = { ...bearer(token), "Idempotency-Key": key, "Content-Type": type };
  return send(path, { method: "POST", headers, body: raw ? body : JSON.stringify(body) });
}

/** @param {string | null | undefined} token @returns {Record<string, string>} */
export function bearer(token) {
  return token ? { Authorization: `Bearer ${token}` } : {};
}

/** @param {number} length in bytes */
export function randomHex(length) {
  return hex(crypto.getRandomValues(new Uint8Array(length)));
}

/** Browsers withhold `crypto.randomUUID` on plain HTTP. @param {string} [from] at least 16 bytes in hex */
export function uuid(from = randomHex(16)) {
  return from.slice(0, 32).replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

/** Safari has `AbortSignal.timeout` only from version 16. @param {number} ms */
export function abortedIn(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

/** @param {string} path @param {RequestInit} request @param {number} patience in ms, for each attempt @param {Reading} as */
async function send(path, request, patience = PATIENCE_MS, as = "json") {
  for (let attempt = 1; ; attempt++) {
    let problem;
    try {
      const response = await fetch(path, { ...request, signal: abortedIn(patience) });
      if (response.ok) return await response[as]();
      problem = await Problem.of(response);
    } catch {
      problem = new Problem({ status: 0, code: "offline", detail: "The server is out of reach" });
    }
    if (!problem.passing || attempt === ATTEMPTS || problem.retryAfter > 5) throw problem;
    const wait = problem.retryAfter * 1000 || 150 * 2 ** attempt;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}
