// Server-sent events, read with fetch because EventSource cannot send the token.
import { fetchWithToken } from "./token.js";

/** Yields each event's fields. The server writes a field on one line. @param {Response} response */
async function* eventsOf(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read();
    if (done) return;
    const events = (unfinished + value).split("\n\n");
    unfinished = events.pop() ?? "";
    for (const event of events) yield Object.fromEntries(event.split("\n").map((line) => line.split(/: (.*)/s)));
  }
}

/**
 * Reads a stream until its "end" event or the signal. It connects again when the stream breaks, and resumes after lastId.
 * @param {string} url
 * @param {{onData: (data: any) => void, onOpen?: () => void, onBreak?: (status?: number) => void, signal?: AbortSignal, lastId?: number}} options
 */
export async function followStream(url, { onData, onOpen, onBreak, signal, lastId }) {
  while (!signal?.aborted) {
    const headers = lastId ? { "Last-Event-ID": String(lastId) } : undefined;
    // With the cache, a second tab's request would wait for this one to end.
    const response = await fetchWithToken(url, { headers, signal, cache: "no-store" }).catch(() => undefined);
    try {
      if (!response?.ok) throw new TypeError("the stream did not open");
      onOpen?.();
      for await (const { id, event, data } of eventsOf(response)) {
        if (event === "end" || signal?.aborted) return;
        lastId = Number(id);
        onData(JSON.parse(data));
      }
    } catch {
      // However it broke, the answer is to connect again.
    }
    onBreak?.(response?.status);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
