// The judging page, after the paper's Figure 2. It is never told which method listed a title.
const stage = el("main");
const problem = el("p.problem", { role: "alert", hidden: "" });
const complain = (message) => (fill(problem, message).hidden = false);
let keys = {};
// Answers go one at a time, so that a change of mind cannot overtake the first answer.
let saving = Promise.resolve();
let unsaved = 0;

function askName() {
  const input = el("input", { id: "judge", required: "", pattern: ".*\\S.*", maxlength: 60, autocomplete: "off" });
  input.value = localStorage.getItem("boun-ti judge") ?? "";
  const start = el("button.action.primary", "Start");
  const onsubmit = (event) => {
    event.preventDefault();
    localStorage.setItem("boun-ti judge", input.value);
    fill(start, "Ranking…");
    openSet(input.value).finally(() => fill(start, "Start"));
  };
  keys = {};
  fill(
    stage,
    el(
      "form.welcome",
      { onsubmit },
      el("p", "For each set of posts, say whether each Wikipedia title is something that the posts are about."),
      el("p.note", "The titles come from several methods and are shuffled. Each answer is saved at once, under your name."),
      el("label", { for: "judge" }, "Your name"),
      el("div.line", input, start),
    ),
  );
  input.focus();
}

/** Open a set of posts: by default the first unfinished one after `after`, in the order that all judges share. */
async function openSet(judge, wanted, after) {
  try {
    await saving;
    const { sets } = await ask("sets", { judge });
    const place = sets.findIndex(({ post_set }) => post_set === after) + 1;
    const rotated = [...sets.slice(place), ...sets.slice(0, place)];
    wanted ??= (rotated.find(({ answered, titles }) => answered < titles) ?? rotated[0]).post_set;
    showSet(judge, sets, await ask(`sets/${wanted}`, { judge }));
    problem.hidden = true;
    scrollTo(0, 0);
  } catch (error) {
    complain(error.message);
  }
}

function showSet(judge, sets, set) {
  const posts = postSearch(set.post_set, 20);
  const next = () => openSet(judge, undefined, set.post_set);
  const sheet = answerSheet(judge, set, next);
  const option = ({ post_set, name, answered, titles }) =>
    el("option", { value: post_set }, `${answered === titles ? "✓ " : ""}${name}`);
  const chooser = el(
    "select",
    { "aria-label": "Set of posts", onchange: () => openSet(judge, chooser.value) },
    [...sets].sort((one, other) => one.window - other.window).map(option),
  );
  chooser.value = set.post_set;
  const done = sets.filter(({ answered, titles }) => answered === titles).length;
  keys = { ...sheet.keys, "/": () => posts.input.focus(), "]": next };
  fill(
    stage,
    el(
      "div.controls",
      chooser,
      el("span.note", `${count(done)} of ${plural(sets.length, "set")} finished by ${judge}`),
      el("button.link", { onclick: askName }, "Change judge"),
    ),
    el(
      "div.judging",
      el("section.words", el("h2", "Words"), wordCloud(set.words, posts.search)),
      el("section.sheet", el("h2", "Are the posts about this?"), sheet.node),
      el("section.posts", el("h2", "Posts"), posts.node),
    ),
  );
}

/** The heaviest words go in the middle. The browser lays them out, so any script and any width will do. */
function wordCloud(words, search) {
  const [most, least] = [words[0]?.count, words.at(-1)?.count].map(Math.sqrt);
  const buttons = [];
  words.forEach(({ word, count: uses }, place) => {
    const weight = (Math.sqrt(uses) - least) / (most - least || 1);
    const style = { fontSize: `${0.85 + 1.9 * weight}em`, color: weight > 0.45 ? "#131a4a" : weight > 0.15 ? "#264a9b" : "#54708c" };
    buttons[place % 2 ? "push" : "unshift"](el("button", { style, title: plural(uses, "use"), tabindex: -1, onclick: () => search(word) }, word));
  });
  return el("div.cloud", buttons);
}

function answerSheet(judge, set, next) {
  const progress = el("span.note", { role: "status" });
  let current = 0;

  function refresh() {
    set.titles.forEach(({ relevant }, at) => {
      const [yes, no] = rows[at].querySelectorAll("button");
      yes.ariaPressed = relevant === true;
      no.ariaPressed = relevant === false;
      rows[at].classList.toggle("current", at === current);
    });
    fill(progress, `${set.titles.filter(({ relevant }) => relevant !== null).length} of ${set.titles.length} saved`);
  }

  function move(to) {
    current = Math.max(0, Math.min(rows.length - 1, to));
    rows[current].scrollIntoView({ block: "nearest" });
    refresh();
  }

  // A button lights up only once the server has the answer on disk.
  function answer(at, relevant) {
    const { title } = set.titles[at];
    unsaved++;
    saving = saving
      .then(() => ask(`sets/${set.post_set}/labels`, {}, { judge, title, relevant }))
      .then(() => (set.titles[at].relevant = relevant))
      .catch((error) => complain(`Your answer for “${title}” was not saved. ${error.message}`))
      .finally(() => (unsaved--, refresh()));
    move(relevant === null ? at : at + 1);
  }

  const rows = set.titles.map((item, at) => {
    const button = (kind, text, relevant) =>
      el(`button.${kind}`, { onclick: () => answer(at, item.relevant === relevant ? null : relevant) }, text);
    return el(
      "li",
      el("span", { dir: "auto" }, articleLink(item.title, item.url) || item.title),
      el("div.switch", { role: "group", "aria-label": item.title }, button("yes", "Yes", true), button("no", "No", false)),
    );
  });
  current = Math.max(set.titles.findIndex(({ relevant }) => relevant === null), 0);
  refresh();
  const legend = { Y: "yes", N: "no", U: "undo", "↑ ↓": "move", "/": "search", "]": "next set" };
  return {
    node: [
      el("p.keys.note", Object.entries(legend).map(([key, meaning]) => el("span", el("kbd", key), meaning))),
      el("ul.answers", rows),
      el("div.line.finish", progress, el("button.action.primary", { onclick: next }, "Next set")),
    ],
    keys: {
      y: () => answer(current, true),
      n: () => answer(current, false),
      u: () => answer(set.titles[current].relevant === null ? Math.max(current - 1, 0) : current, null),
      arrowup: () => move(current - 1),
      arrowdown: () => move(current + 1),
    },
  };
}

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (event.target.matches("input, select")) return void (key === "escape" && event.target.blur());
  // AltGr, which some keyboards need for ], counts as Ctrl and Alt. A key held down must not answer a whole list.
  const isShortcut = event.metaKey || (key !== "]" && (event.ctrlKey || event.altKey));
  if (!Object.hasOwn(keys, key) || isShortcut || (event.repeat && !key.startsWith("arrow"))) return;
  event.preventDefault();
  keys[key]();
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

document.body.append(masthead("Judge the topics"), problem, stage);
askName();
