// The page on which a codebook is written.
const overview = el("section");
const detail = el("section.detail");
const editor = el("textarea", { "aria-label": "Codebook", spellcheck: false, rows: 16, oninput: () => showSaved() });
const saved = el("span.note", { role: "status" });
let state, unchanged;
let showsDoubtful = false;

const isEdited = () => state && editor.value !== unchanged;
const showSaved = () => fill(saved, isEdited() ? "Not saved yet" : state.text ? `Saved in ${state.file}` : `Will be saved in ${state.file}`);
addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
addEventListener("hashchange", guarded(draw));

async function take(reply) {
  state = reply;
  editor.value = state.text;
  unchanged = editor.value; // which has its own line ends
  showSaved();
  complain(state.problem);
  await draw();
}

async function add(theme, key, value) {
  if (isEdited()) throw new Error("save the codebook first.");
  const reply = await call("POST", "/additions", { theme, key, value });
  history.replaceState(null, "", themeHash(theme));
  await take(reply);
}

function additionForm(keys, action, theme) {
  const name = el("input", { "aria-label": "Name of a new theme", placeholder: "Name of a new theme", required: "" });
  const key = el("select", { "aria-label": "Kind" }, Object.entries(keys).map(([value, text]) => el("option", { value }, text)));
  const value = el("input", { "aria-label": theme ? "Title or word" : "Its first title or word", placeholder: theme ? "Title or word" : "Its first title or word", required: "" });
  const onsubmit = guarded(() => add(theme ?? name.value.trim(), key.value, value.value));
  return el("form.line", { onsubmit }, !theme && name, key, value, el("button.action", action));
}

function markedPost({ text, words, copies }) {
  const escaped = words.toSorted((one, other) => other.length - one.length).map((word) => word.replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`));
  const parts = words.some(Boolean) ? text.split(new RegExp(`(${escaped.filter(Boolean).join("|")})`, "iu")) : [text];
  return el(
    "li.post",
    el("p", { dir: "auto" }, parts.map((part, place) => (place % 2 ? el("mark", part) : part))),
    copies > 1 && el("span.note", `posted ${count(copies)} times`),
  );
}

async function postsOf(theme) {
  const list = el("ul.found");
  const more = el("button.link", { onclick: guarded(load) }, "Show more");
  const note = el("p.note");
  async function load() {
    const { distinct, posts } = await call("GET", "/posts", { theme, kind: showsDoubtful ? "doubtful" : "matched", offset: list.children.length });
    list.append(...posts.map(markedPost));
    fill(note, plural(distinct, "distinct text"), showsDoubtful && ", not matched but close");
    more.hidden = list.children.length >= distinct;
  }
  await load();
  const choice = (text, doubtful) =>
    el("button", { "aria-pressed": doubtful === showsDoubtful, onclick: guarded(() => ((showsDoubtful = doubtful), draw())) }, text);
  return [el("div.controls", el("div.switch", choice("Matched", false), choice("Doubtful", true)), note), list, more];
}

async function suggestionsFor(theme) {
  const { suggestions } = await call("GET", "/suggestions", { theme });
  const item = ({ kind, suggestion, adds, reason, examples }) =>
    el(
      "li.line",
      el(
        "details",
        el("summary", el("bdi", suggestion), el("span.note", ` ${kind} · adds ${plural(adds, "post")}`)),
        el("p.note", `Why: ${reason}.`),
        el("ul", examples.map((text) => markedPost({ text, words: [suggestion] }))),
      ),
      el("button.link", { "aria-label": `Add ${kind} ${suggestion}`, onclick: guarded(() => add(theme, kind === "title" ? "titles" : "words", suggestion)) }, "Add"),
    );
  return suggestions.length ? el("ul.suggestions", suggestions.map(item)) : el("p.note", "There is nothing to suggest.");
}

function sampleForm(theme) {
  const size = el("input", { type: "number", min: 1, value: 200, "aria-label": "Posts to draw" });
  const onsubmit = guarded(async () => {
    await call("POST", "/samples", { theme, size: Number(size.value) });
    location.href = `label${themeHash(theme)}`;
  });
  return el("form.line.sampling", { onsubmit }, size, el("button.action.primary", "Draw a sample"), el("a", { href: `label${themeHash(theme)}` }, "Go on labelling"));
}

let drawings = 0;
async function draw() {
  const rows = state.themes?.rows ?? [];
  const theme = (rows.find((row) => row.title === hashTheme()) ?? rows[0])?.title;
  const link = ({ title }) => el("a", { href: themeHash(title), "aria-current": title === theme }, title);
  fill(
    overview,
    state.themes ? [themesTable(rows, link), themeNotes(state.themes)] : el("p.lede", "A theme joins Wikipedia titles and your own words. Begin one here."),
    additionForm({ titles: "Title", words: "Word" }, "Add theme"),
  );
  const drawing = ++drawings;
  const parts = theme && (await Promise.all([postsOf(theme), suggestionsFor(theme)]));
  if (drawing !== drawings) return;
  fill(
    detail,
    theme && [
      el("div", el("h2", { dir: "auto" }, theme), parts[0]),
      el(
        "div",
        el("h2", "Widen or narrow it"),
        additionForm({ titles: "Title", words: "Word", exclude: "Exclude" }, "Add", theme),
        parts[1],
        el("h2", "Then check it"),
        sampleForm(theme),
      ),
    ],
  );
}

const save = guarded(async () => take(await call("PUT", "/codebook", { text: editor.value, before: state.text })));
document.body.append(
  masthead(data.title, el("a", { href: "./" }, "Topics")),
  problem,
  el(
    "main.writing",
    overview,
    detail,
    el("section", el("h2", "Codebook"), editor, el("div.line", el("button.action.primary", { onclick: save }, "Save"), saved)),
  ),
);
guarded(async () => take(await call("GET", "")))();
