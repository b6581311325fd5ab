// The page of a report, which the server also shows.
const MOST_GROUPS = 4;

function topicsSection() {
  const board = el("div.board");
  const controls = el("div.controls");
  const panel = el("aside.panel", { "aria-label": "Evidence" });
  let kind = "share";
  let groups = data.groups.slice(0, 3).map((_, group) => group);
  let map, picked;
  const adder = titleAdder((title) => {
    if (!data.values[kind].cells[title]) kind = "share";
    picked = [title, data.peaks[title]];
    draw();
  });

  function show(title, number) {
    picked = [title, number];
    const focused = panel.contains(document.activeElement) && document.activeElement.ariaLabel;
    map.show(title, number);
    fill(panel, evidencePanel(title, number, pick, () => panel.classList.remove("open"))).scrollTop = 0;
    if (focused) panel.querySelector(`[aria-label="${focused}"]`)?.focus();
  }

  function pick(title, number) {
    panel.classList.add("open");
    show(title, number);
    // On a phone the panel covers the lower part of the screen.
    if (getComputedStyle(panel).position === "fixed") board.querySelector(".picked")?.scrollIntoView({ block: "nearest" });
  }

  function toggleGroup(group) {
    const others = groups.filter((other) => other !== group);
    if (others.length) groups = groups.includes(group) ? others : [...others.slice(1 - MOST_GROUPS), group];
    else groups = [group];
    groups.sort((one, other) => one - other);
  }

  function draw() {
    const choice = (text, isOn, change) =>
      el("button", { "aria-pressed": isOn, onclick: () => (change(), draw()) }, text);
    const groupList = () =>
      el(
        "select",
        { "aria-label": "Add a group", onchange: (event) => (toggleGroup(+event.target.value), draw()) },
        el("option", "Add a group…"),
        data.groups.map((name, group) => !groups.includes(group) && el("option", { value: group }, name)),
      );
    fill(
      controls,
      el("div.switch", Object.entries(data.values).map(([key, { name }]) => choice(name, key === kind, () => (kind = key)))),
      data.groups.length > 1 && el("div.switch", groups.map((group) => choice(data.groups[group], true, () => toggleGroup(group)))),
      data.groups.length > groups.length && groupList(),
      adder,
    );
    map = heatmap(kind, groups, pick);
    fill(board, map.node);
    show(...(picked ?? [data.leader, data.peaks[data.leader]]));
  }

  draw();
  const hint = data.axis ? "In the order that they peaked. Choose a cell to see why." : "The best ranked come first. Choose a title to see why.";
  return el("section.topics", { id: "topics" }, el("div", el("h2", "Topics"), el("p.lede", hint), controls, board), panel);
}

function hashtagsSection() {
  const card = ({ hashtag, period, posts, titles, counts, burst: [first, last] }) => {
    const most = highest(counts);
    const bar = (value, at) => el(first <= at && at <= last ? "i.burst" : "i", { style: { height: `${(100 * value) / most}%` } });
    return el(
      "li",
      el("b", { dir: "auto" }, `#${hashtag}`),
      el("div.spark", { "aria-hidden": true }, counts.map(bar)),
      el("span.note", plural(posts, "post"), el("br"), period),
      titles.map(({ title, url }) => el("span.meaning", { dir: "auto" }, articleLink(title, url) || title)),
      !titles.length && el("span.note", "No sure title"),
    );
  };
  const { shown, total, note } = data.hashtags;
  const cut = total > shown.length ? ` These are the ${shown.length} largest of ${count(total)}.` : "";
  const lede = `The bars run from the first post to the last, with the largest burst in blue.${cut}`;
  return el(
    "section",
    { id: "hashtags" },
    el("h2", "Trending hashtags"),
    el("p.lede", shown.length ? lede : note),
    el("ul.hashtags", shown.map(card)),
  );
}

function factsSection(id, heading, facts, notes) {
  return el(
    "section",
    { id },
    el("h2", heading),
    el("dl", facts.map(([name, value]) => el("div", el("dt", name), el("dd", value)))),
    notes.map((note) => el("p.note", note)),
  );
}

async function downloadCsv() {
  const packed = new Blob([Uint8Array.from(atob(data.csv), (byte) => byte.charCodeAt(0))]);
  const csv = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  el("a", { href: URL.createObjectURL(csv), download: "topics.csv" }).click();
}

document.body.append(
  masthead(
    data.title,
    data.stories && el("a.jump", { href: "#topics" }, "Topics"),
    data.themes && !data.live && el("a.jump", { href: "#themes" }, "Themes"),
    el("a.jump", { href: "#hashtags" }, "Hashtags"),
    el("a.jump", { href: "#account" }, "Account"),
    el("a.jump", { href: "#method" }, "Method"),
    data.live && el("a", { href: "themes" }, "Themes"),
    data.live && el("a", { href: "judge" }, "Judge topics"),
    el("button.action", { onclick: downloadCsv }, "Download CSV"),
  ),
  el(
    "main",
    data.stories && storiesSection(),
    topicsSection(),
    themesSection(),
    hashtagsSection(),
    el(
      "div.pair",
      factsSection("account", "Account of the posts", data.account.facts, data.account.notes),
      factsSection("method", "How this was made", [...data.method.facts, ...(data.stories?.model ? [["Embeddings", data.stories.model]] : [])], data.method.notes),
    ),
  ),
);
