// What the page's scripts share. Text from the results only ever becomes text nodes.
/* exported $, results, clamp, element, withStatus, storage */
"use strict";

const $ = (id) => document.getElementById(id);
const results = JSON.parse($("results").textContent);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function withStatus(status, made) {
  made.dataset.status = status;
  return made;
}

// Local storage, which a sandbox may forbid and which may be full.
const storage = {
  works: true,
  attempt(use) {
    try {
      return use(localStorage);
    } catch {
      this.works = false;
      return null;
    }
  },
  keys: () => storage.attempt(Object.keys) ?? [],
  get: (key) => storage.attempt((store) => store.getItem(key)),
  set: (key, value) => storage.attempt((store) => store.setItem(key, value)),
  remove: (key) => storage.attempt((store) => store.removeItem(key)),
};
