// The server's token, which the printed link holds and every request carries.
import { decode } from "./links.js";

const tokenKey = "agentdeck.token";

/** Moves the token out of the address, where it would be bookmarked and shared. Tells whether there was one. */
export function takeToken() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token) return false;
  localStorage.setItem(tokenKey, decode(token));
  history.replaceState(null, "", "#/");
  return true;
}

/** @returns {Record<string, string>} */
export function tokenHeader() {
  const token = localStorage.getItem(tokenKey) ?? "";
  // Text that a header cannot hold would make every request throw.
  return /^[ -~]+$/.test(token) ? { Authorization: `Bearer ${token}` } : {};
}
