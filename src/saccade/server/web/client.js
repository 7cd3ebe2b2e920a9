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

/** @type {(status: number, type: string | null, text: string) => any} */
function valueOf(status, type, text) {
  const value = text && type?.includes("json") ? JSON.parse(text) : {};
  if (status < 300) return value;
  if (status === 401) emit("locked");
  throw Object.assign(new Error(value.error ?? `The server answered ${status}.`), { status });
}

/** Returns the reply's JSON. Throws an Error fit to be shown, with the `status` if there was a reply.
 * With a `signal`, it waits for as long as that lasts.
 * @type {(path: string, method?: string, body?: object, signal?: AbortSignal) => Promise<any>} */
export async function request(path, method = "GET", body = undefined, signal = undefined) {
  signal ??= AbortSignal.timeout(method === "GET" ? 8000 : 30000);
  const headers = body && { "Content-Type": "application/json" };
  let reply, text;
  try {
    reply = await fetch(path, { method, headers, body: JSON.stringify(body), signal, cache: "no-store" });
    text = await reply.text();
  } catch (cause) {
    throw new Error("The server cannot be reached.", { cause });
  }
  return valueOf(reply.status, reply.headers.get("Content-Type"), text);
}

/** Posts a file, and answers as `request` does. fetch cannot tell its progress.
 * @type {(path: string, file: Blob, progress: (share: number) => void, signal: AbortSignal) => Promise<any>} */
export async function upload(path, file, progress, signal) {
  const transfer = new XMLHttpRequest();
  await new Promise((resolve) => {
    transfer.onloadend = resolve;
    transfer.upload.onprogress = ({ loaded }) => progress(loaded / file.size);
    signal.addEventListener("abort", () => transfer.abort());
    transfer.open("POST", path);
    transfer.setRequestHeader("Content-Type", "application/octet-stream");
    transfer.send(file);
  });
  if (!transfer.status) throw new Error("The file could not be read, or the server is busy or gone.");
  return valueOf(transfer.status, transfer.getResponseHeader("Content-Type"), transfer.responseText);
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
