// Elements are built from nodes and never from markup, so a post or title can only ever be text.
const data = JSON.parse(document.getElementById("data").textContent);

/** Make an element, as in el("p.note", {title: "..."}, "text", child). Children that are false or null are left out. */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name === "style") Object.assign(node.style, value);
      else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else node.setAttribute(name, value);
    }
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const count = (number) => number.toLocaleString("en");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) =>
  share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;

function articleLink(text, url) {
  return /^https?:\/\//i.test(url) && el("a", { href: url, target: "_blank", rel: "noreferrer" }, text);
}

/** Show a post, with the words that begin with any of `words` marked. */
function postItem(text, words, copies = 1) {
  const plain = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = words.map(plain);
  const isWanted = (word) => wanted.some((start) => (start.length > 3 ? word.startsWith(start) : word === start));
  // A script without spaces has no words to cut out, so its terms are sought wherever they stand.
  const unspaced = "[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{scx=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}]";
  const pairs = words.filter((word) => new RegExp(`^(?:${unspaced}|\\p{M})+$`, "u").test(word));
  const parts = text.split(new RegExp(`(${["https?:\\S+", ...pairs, `(?:(?!${unspaced})[\\p{L}\\p{M}\\p{N}])+`].join("|")})`, "u"));
  return el(
    "li.post",
    el("p", { dir: "auto" }, parts.map((part) => (isWanted(plain(part)) ? el("mark", part) : part))),
    copies > 1 && el("span.note", `posted ${count(copies)} times`),
  );
}

function masthead(heading, ...links) {
  return el(
    "header",
    el("div.bar", el("span.brand", "boun-ti"), el("nav", links)),
    el("h1", { dir: "auto" }, heading),
    el("p.summary", data.summary.split(/(?<=·) /).map((part) => [el("span", part), " "])),
  );
}
