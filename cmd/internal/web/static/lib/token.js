// The server's token, which the printed link holds and every request carries.
import { decode } from "./links.js";
import { Signal } from "./signal.js";

const tokenKey = "agentdeck.token";

/** The token that all tabs share. */
export const token = new Signal(localStorage.getItem(tokenKey) ?? "");

/** Whether the server has said that the token is not its own, as it does after a restart. */
export const tokenRefused = new Signal(false);

/** Moves the token out of the address, where it would be bookmarked and shared. @param {string} hash the address to show instead */
function takeToken(hash) {
  const found = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!found) return;
  localStorage.setItem(tokenKey, decode(found));
  history.replaceState(null, "", hash || "#/");
  token.set(decode(found));
}

/** Takes the token from the link, whenever that is opened, in this tab or another. */
export function watchToken() {
  takeToken("");
  addEventListener("hashchange", ({ oldURL }) => takeToken(new URL(oldURL).hash));
  addEventListener("storage", ({ key, newValue }) => key === tokenKey && token.set(newValue ?? ""));
}

/** Fetches with the token, and notes what the server made of it. @param {string} url @param {RequestInit} [options] */
export async function fetchWithToken(url, options) {
  const sent = token.value;
  // Text that a header cannot hold would make every request throw.
  const header = /^[ -~]+$/.test(sent) ? { Authorization: `Bearer ${sent}` } : undefined;
  const response = await fetch(url, { ...options, headers: { ...header, ...options?.headers } });
  const answer = response.headers.get("Deckent-Token");
  if (answer && sent === token.value) tokenRefused.set(answer === "refused");
  return response;
}
