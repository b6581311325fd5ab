// The page on which a coder labels a sample. It is told nothing of what the matcher or other coders said.
const main = el("main.labelling");
let coder = sessionStorage.getItem("coder");
let sheet, place;
let saving = Promise.resolve();
let unsaved = 0;

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("hashchange", () => location.reload());
addEventListener("keydown", (event) => {
  if (!sheet || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = { y: () => answer(true), n: () => answer(false), backspace: () => answer(null), arrowleft: () => move(-1), arrowright: () => move(1) };
  keys[event.key.toLowerCase()]?.();
});

/** Skipping would bias the sample, so no one gets past the first post that has no answer. */
function firstOpen() {
  const open = sheet.posts.findIndex((post) => post.label === null);
  return open < 0 ? sheet.posts.length : open;
}

function move(step) {
  place = Math.max(0, Math.min(place + step, firstOpen()));
  draw();
}

/** Answers are sent in turn. One that fails is asked again. */
function answer(label) {
  const post = sheet.posts[place];
  if (!post) return;
  post.label = label;
  unsaved++;
  saving = saving.then(async () => {
    try {
      await call("PUT", "/labels", { theme: sheet.theme, key: post.key, coder, label });
      post.saved = label;
      complain("");
    } catch (error) {
      post.label = post.saved;
      place = Math.min(place, sheet.posts.indexOf(post));
      complain(`That answer was not saved: ${error.message}`);
    }
    unsaved--;
    draw();
  });
  move(label === null ? 0 : 1);
}

function draw() {
  const { theme, description, posts } = sheet;
  const post = posts[place];
  const done = posts.filter((some) => some.label !== null).length;
  const choice = (text, label) => el("button", { "aria-pressed": post.label === label, onclick: () => answer(label) }, text);
  const key = (name, meaning) => el("span", el("kbd", name), meaning);
  fill(
    main,
    el("h2", "Is this post about ", el("bdi", theme), "?"),
    description && el("p.lede", { dir: "auto" }, description),
    post && [el("blockquote", { dir: "auto" }, post.text), el("div.switch", choice("Yes", true), choice("No", false))],
    !post && el("blockquote", posts.length ? "Every post has your answer." : "No sample of this theme has been drawn."),
    el("progress", { max: posts.length || 1, value: done }),
    el("p.note", { role: "status" }, `${count(done)} of ${count(posts.length)} labelled by `, el("bdi", coder), unsaved ? ", saving…" : ", all saved"),
    el("p.keys.note", key("Y", "yes"), key("N", "no"), key("←", "back"), key("→", "on"), key("Backspace", "take back")),
    el("button.link", { onclick: () => (sessionStorage.removeItem("coder"), location.reload()) }, "Change coder"),
  );
}

async function begin() {
  sheet = await call("GET", "/sheet", { theme: hashTheme() ?? "", coder });
  sessionStorage.setItem("coder", coder);
  for (const post of sheet.posts) post.saved = post.label;
  place = firstOpen();
  draw();
}

const coderName = el("input", { id: "coder", required: "", autofocus: "" });
fill(
  main,
  el(
    "form.welcome",
    { onsubmit: guarded(() => ((coder = coderName.value), begin())) },
    el("label", { for: "coder" }, "Your name"),
    el("div.line", coderName, el("button.action.primary", "Start")),
    el("p.note", "Give the same name later to go on where you stopped."),
  ),
);
document.body.append(masthead(data.title, el("a", { href: `themes${location.hash}` }, "Themes and shares")), problem, main);
if (coder) guarded(begin)();
