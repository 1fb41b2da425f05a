// The service worker, which lets the site work offline.
//
// The host is always asked first, so a teacher's change shows at the next visit. The cache stands in
// when the host cannot be reached.

// build.sh fills these in: a checksum of the build, and the files that every visit needs.
const BUILD = "@BUILD@";
const FILES = "@FILES@".split(" ");

const PATIENCE_MILLISECONDS = 4000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Sites that share a host share its caches. */
const SITE = `argus ${worker.registration.scope} `;
const CACHE = SITE + BUILD;

/** Until this time the host is taken to be down, so that not every file waits for it. */
let silentUntil = 0;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith(SITE) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** @param {FetchEvent} event */
async function respond(event) {
  const { request } = event;
  const cache = await caches.open(CACHE);
  const key = request.mode === "navigate" ? "./" : request.url;
  const kept = await cache.match(key);
  if (kept && Date.now() < silentUntil) return kept;

  const fetched = fetch(request, { cache: "no-cache" }).then((response) => {
    if (response.status >= 500) return kept ?? response;
    // That there is no course file is worth remembering too.
    const isWorthKeeping = response.ok || key.endsWith("/course.toml");
    if (isWorthKeeping) event.waitUntil(cache.put(key, response.clone()));
    return response;
  });
  if (!kept) return fetched.catch(() => new Response("Offline", { status: 504 }));
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, "late"));
  const first = await Promise.race([fetched.catch(() => kept), late]);
  if (first instanceof Response) return first;
  silentUntil = Date.now() + 5 * PATIENCE_MILLISECONDS;
  return kept;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  // The folder may hold other pages, such as a teacher's notes.
  const page = event.request.url.replace(/(index\.html)?([?#].*)?$/, "");
  const isOurs = event.request.mode !== "navigate" || page === worker.registration.scope;
  if (isOurs && event.request.method === "GET") event.respondWith(respond(event));
});
