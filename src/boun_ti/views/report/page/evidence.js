// The panel beside the heatmap: one window, and the evidence for one of its titles.
function evidencePanel(title, number, pick, close) {
  const stepper = (step, symbol, name) => {
    const next = neighbour(number, step);
    const button = el("button.icon", { "aria-label": name, onclick: () => pick(title, next) }, symbol);
    button.disabled = next === undefined;
    return data.axis && button;
  };
  const facts = [
    data.groups[windows.group[number]],
    plural(windows.posts[number], "post"),
    `${count(windows.distinct_posts[number])} distinct`,
  ];
  return [
    el(
      "div.when",
      el("div", el("b", windows.name[number]), el("div.note", facts.filter(Boolean).join(" · "))),
      stepper(-1, "‹", "Earlier window"),
      stepper(1, "›", "Later window"),
      el("button.icon.close", { "aria-label": "Close", onclick: close }, "×"),
    ),
    !windows.clear[number] && el("p.caution", "No clear subject here: read these titles as weak guesses."),
    title !== null && evidenceFor(title, number),
    el("h4", data.axis ? "Ranked in this window" : "Ranked"),
    ranking(title, number, pick),
    windows.unknown[number].length > 0 && [el("h4", "Names with no article"), unknownNames(number)],
    data.live && [el("h4", "Search these posts"), postSearch(windows.post_set[number], 5, document.querySelector(".panel .search input")?.value).node],
  ];
}

function evidenceFor(title, number) {
  const { terms = [], examples = [], section, share = 0 } = data.evidence[number][title] ?? {};
  const { title: name, url } = data.titles[title];
  const cosine = data.values.cosine.cells[title]?.[number];
  const rank = windows.ranked[number].indexOf(title) + 1;
  const confidence = windows.confidences[number][rank - 1] ?? null;
  const figure = (value, meaning) => el("div", el("b", value), el("span.note", meaning));
  const heading = [
    el("h3", { dir: "auto" }, name),
    el("p.source", articleLink("Read the article ↗", url), section && el("span.note", `Closest section: ${section}`)),
  ];
  // Only the heatmap's titles are measured in every window.
  if (!heatmapTitles.includes(title) && !rank) return [heading, el("p.caution", "This title is not ranked in this window.")];
  return [
    heading,
    el(
      "div.figures",
      figure(percent(share), "of posts"),
      cosine !== undefined && figure(cosine.toFixed(2), "cosine"),
      rank > 0 && figure(rank, "rank"),
      confidence !== null && figure(confidence.toFixed(2), "confidence"),
    ),
    terms.length > 0 && [el("h4", "Terms"), el("ul.terms", terms.map((term) => el("li", { dir: "auto" }, term)))],
    data.texts && el("h4", "Example posts"),
    data.texts && examples.length > 0 && el("ul.examples", examples.map((text) => postItem(data.texts[text], terms))),
    data.texts && !examples.length && el("p.note", share > 0 ? "There are no examples of this title here." : "No post in this window names this title."),
  ];
}

function unknownNames(number) {
  const item = ([name, share]) => el("li", { dir: "auto" }, `${name} `, el("span.note", percent(share)));
  return el("ul.terms.unknown", windows.unknown[number].map(item));
}

function ranking(current, number, pick) {
  const item = (title) =>
    el(
      "li",
      el(
        "button",
        { "aria-current": title === current, onclick: () => pick(title, number) },
        el("span", { dir: "auto" }, data.titles[title].title),
        el("span.note", percent(data.evidence[number][title].share ?? 0)),
      ),
    );
  const titles = windows.ranked[number];
  return titles.length ? el("ol.ranking", titles.map(item)) : el("p.note", "No article shares a term with these posts.");
}
