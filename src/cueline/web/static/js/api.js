// Calls to the HTTP API. A refusal is thrown as an error with the problem document's members.
import { withoutFlags } from "./wording.js";

const OFFLINE = { code: "offline", detail: "The server cannot be reached." };
const SIGNED_OUT = { code: "unauthorized", detail: "You have been signed out.", mend: { label: "Sign in", run: () => location.reload() } };
// Browsers finish a request after its page has closed only if it is small.
const KEEP_ALIVE_CHARACTERS = 8000;

/** A template tag that encodes each value as one part of a path. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export const mediaUrl = (sha256, width) => `/api/media/${sha256}${width ? `?width=${width}` : ""}`;

export const randomId = (bytes = 6) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** This browser's name in documents' histories, so that it undoes only its own changes. */
export const AUTHOR = (localStorage.author ??= `browser-${randomId()}`);

/** `body` is sent as JSON, unless it is a file or a form. */
export async function call(method, url, body, signal) {
  const request = { method, body, signal, headers: { "Cueline-Author": AUTHOR } };
  if (body !== undefined && !(body instanceof Blob || body instanceof FormData)) {
    request.body = JSON.stringify(body);
    request.headers["Content-Type"] = "application/json";
    request.keepalive = request.body.length < KEEP_ALIVE_CHARACTERS;
  }
  const response = await fetch(url, request).catch(() => refuse(OFFLINE));
  if (response.status === 204) return null;
  if (response.status === 401 && url !== "/api/session") refuse(SIGNED_OUT);
  const answer = await response.json().catch(() => refuse(OFFLINE));
  return response.ok ? answer : refuse(answer);
}

export const get = (url, query) => call("GET", query ? `${url}?${new URLSearchParams(query)}` : url);
export const post = (url, body) => call("POST", url, body);

/** Every result of a paged list. */
export async function getAll(url, query = {}) {
  const { results, next } = await get(url, query);
  return next === null ? results : [...results, ...(await getAll(url, { ...query, after: next }))];
}

function refuse(problem) {
  throw Object.assign(new Error(withoutFlags(problem.detail)), problem);
}
