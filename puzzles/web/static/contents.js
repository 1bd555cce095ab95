// The contents of opened files. They are too large for the browser's local storage, so its cache holds each
// once, under its digest, and a stored puzzle only names that.

const CACHE = "dlx-puzzles.files";
const NAMED = /"base64":\{"digest":"(\w+)"\}/g;

/** @type {Map<string, string>} the base64 of each file that is in the cache → its digest */
const digests = new Map();

/**
 * Where the browser has no cache, the content stays within the puzzle.
 * @param {string} base64
 */
export async function keepContent(base64) {
  try {
    const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(base64));
    const digest = Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
    await (await caches.open(CACHE)).put(digest, new Response(base64));
    digests.set(base64, digest);
  } catch {
    digests.delete(base64);
  }
}

/**
 * JSON, with the digests in place of the contents.
 * @param {unknown} value
 */
export const stringified = (value) =>
  JSON.stringify(value, (key, own) =>
    key === "base64" && digests.has(own) ? { digest: digests.get(own) } : own,
  );

/**
 * The reverse. A content that is no longer there is left out.
 * @param {string} text
 */
export async function parsed(text) {
  /** @type {Map<string, string>} */
  const contents = new Map();
  for (const digest of digestsIn(text)) {
    const base64 = await (await caches.match(digest, { cacheName: CACHE }))?.text();
    if (base64 === undefined) continue;
    contents.set(digest, base64);
    digests.set(base64, digest);
  }
  return JSON.parse(text, (key, own) => (key === "base64" && own.digest ? contents.get(own.digest) : own));
}

/** @param {() => string[]} storedTexts everything that may name a content */
export async function dropUnnamedContents(storedTexts) {
  const cache = await caches.open(CACHE);
  const requests = await cache.keys();
  const named = new Set(storedTexts().flatMap(digestsIn));
  for (const request of requests)
    if (!named.has(request.url.slice(request.url.lastIndexOf("/") + 1))) await cache.delete(request);
}

/** @param {string} text */
const digestsIn = (text) => Array.from(text.matchAll(NAMED), ([, digest]) => digest);
