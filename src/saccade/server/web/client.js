// Requests to the server, which openapi.yaml describes.

/** What the page knows of the server. It dispatches "status", "event", "resume" (events may have been missed),
 * "lost" and "locked" (the token is needed).
 * @type {EventTarget & {status?: object}} */
export const server = new EventTarget();

/** @type {(type: string, detail?: any) => void} */
export const emit = (type, detail) => server.dispatchEvent(new CustomEvent(type, { detail }));

/** Listens until `signal` aborts. @type {(type: string, act: (detail: any) => void, signal?: AbortSignal) => void} */
export const on = (type, act, signal) => server.addEventListener(type, (event) => act(event.detail), { signal });

/** A path with its query, less any empty parameters. @type {(path: string, parameters: object) => string} */
export function url(path, parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return query ? `${path}?${query}` : path;
}

/** @type {(name: string) => string} */
export const cameraPath = (name) => `api/cameras/${encodeURIComponent(name)}`;

/** Returns the reply's JSON. Throws an Error fit to be shown, with the `status` if there was a reply.
 * @type {(path: string, method?: string, body?: object) => Promise<any>} */
export async function request(path, method = "GET", body = undefined) {
  const signal = AbortSignal.timeout(method === "GET" ? 8000 : 30000);
  const headers = body && { "Content-Type": "application/json" };
  let reply, text;
  try {
    reply = await fetch(path, { method, headers, body: JSON.stringify(body), signal, cache: "no-store" });
    text = await reply.text();
  } catch (cause) {
    throw new Error("The server cannot be reached.", { cause });
  }
  const value = text && reply.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : {};
  if (reply.ok) return value;
  if (reply.status === 401) emit("locked");
  throw Object.assign(new Error(value.error ?? `The server answered ${reply.status}.`), { status: reply.status });
}

/** @type {(status: object) => void} */
export function publish(status) {
  // The stream's status can be older than one that was just asked for. A longer step back is the server's clock.
  const age = server.status?.time - status.time;
  if (age > 0 && age < 3) return;
  server.status = status;
  emit("status", status);
}

/** Changes a camera, and shows the result without waiting for the next status.
 * @type {(path: string, method: string, body?: object) => Promise<void>} */
export async function change(path, method, body) {
  await request(path, method, body);
  await request("api/status").then(publish, () => {}); // The change was made, whatever becomes of this.
}
