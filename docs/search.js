"use strict";
// MkDocs' own search needs a server, and reads "--flag" as "without flag". This matches plain text.

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function matches(sections, words) {
  const count = (text, word) => text.toLowerCase().split(word).length - 1;
  const score = ({ title, text }, word) => 10 * count(title, word) + count(text, word);
  const total = section => words.reduce((sum, word) => sum + score(section, word), 0);
  return sections
    .filter(section => section.location.includes("#")) // a page's own entry repeats its sections
    .filter(section => words.length && words.every(word => score(section, word)))
    .sort((a, b) => total(b) - total(a));
}

function result({ location, title, text }, word) {
  const start = Math.max(0, text.toLowerCase().indexOf(word) - 80);
  const article = element("article"), heading = element("h3");
  heading.append(element("a", { href: location, textContent: title }));
  article.append(heading, element("p", { textContent: `…${text.slice(start, start + 240)}…` }));
  return article;
}

// The index calls this when it has loaded.
function showResults(sections) {
  const box = document.getElementById("mkdocs-search-query");
  const show = () => {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = matches(sections, words).map(section => result(section, words[0]));
    const shown = found.length ? found : [element("p", { textContent: "No results found" })];
    document.getElementById("mkdocs-search-results").replaceChildren(...shown);
  };
  box.value = new URLSearchParams(window.location.search).get("q") ?? "";
  box.addEventListener("input", show);
  show();
}

if (document.getElementById("mkdocs-search-results")) {
  document.body.append(element("script", { src: "search/search_index.js" }));
}
