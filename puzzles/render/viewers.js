// It follows viewer.js in a saved page. That may hold a thousand solutions, so only those in sight have a viewer.

const viewers = new Map();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting && !viewers.has(target)) {
      viewers.set(target, new Viewer(target, JSON.parse(target.dataset.model)));
    }
    const [oldest] = viewers.keys();
    if (viewers.size > 5 && oldest !== target) {
      oldest.style.minHeight = `${oldest.offsetHeight}px`;
      viewers.get(oldest).destroy();
      viewers.delete(oldest);
    }
  }
});
for (const holder of document.querySelectorAll("[data-model]")) watcher.observe(holder);
