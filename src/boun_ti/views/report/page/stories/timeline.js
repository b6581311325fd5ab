// The stories on a timeline. Each opens to show its titles and posts.
const FIRST_STORIES = 10;

function storyCurve({ curve }) {
  const top = highest(curve);
  const canvas = el("canvas");
  new ResizeObserver(() => {
    const pen = clearedPen(canvas);
    const step = canvas.width / curve.length;
    pen.fillStyle = data.ramp[3];
    curve.forEach((posts, slot) => {
      const height = Math.ceil((canvas.height * posts) / top);
      pen.fillRect(Math.floor(slot * step), canvas.height - height, Math.ceil(step * (step > 6 ? 0.88 : 1)), height);
    });
  }).observe(canvas);
  return canvas;
}

function storyDetails(story) {
  const { titles, names = [], hashtags, groups, times, texts, post_set: postSet } = story;
  const chips = (heading, items) =>
    items.length > 0 && [el("h4", heading), el("ul.chips", items.map((item) => el("li", { dir: "auto" }, item)))];
  const titleItem = ({ title, url, confidence, share }) =>
    el("li", el("span", { dir: "auto" }, articleLink(title, url) || title), el("span.note", `${percent(share)} of posts · confidence ${confidence.toFixed(2)}`));
  return el(
    "div.story-details",
    el(
      "div",
      times && el("dl", ["Start", "Peak", "End"].map((name, at) => el("div", el("dt", name), el("dd", times[at])))),
      titles.length > 0 && [el("h4", "Titles"), el("ul.story-titles", titles.map(titleItem))],
      chips("Names with no article", names),
      chips("Hashtags", hashtags.map((tag) => `#${tag}`)),
      chips("Groups", groups.map(([name, share]) => `${name} ${percent(share)}`)),
    ),
    texts &&
      el(
        "div.story-posts",
        el("h4", postSet ? "Its posts" : "Its most central posts"),
        postSet ? postSearch(postSet, 10).node : el("ul", texts.map(([text, copies]) => postItem(text, [], copies))),
      ),
  );
}

function storiesSection() {
  const { shown, total, share, axis, zone } = data.stories;
  const list = el("div");
  const ticks = el("div.ticks");
  const more = el("button.action", { onclick: () => draw(list.children.length + 2 * FIRST_STORIES) }, "More stories");
  const nodes = shown.map((story) => {
    const size = [plural(story.posts, "post"), plural(story.voices, "voice")].join(" · ");
    const bar = el("i.story-bar", { style: { width: `${(100 * story.posts) / shown[0].posts}%` } });
    const summary = el(
      "summary.story-row",
      el(
        "div",
        el("b", { dir: "auto" }, story.heading.slice(0, 3).join(" · ") || `Story ${story.story}`),
        story.texts && el("p.headline", { dir: "auto" }, story.texts[0][0].replace(/^(RT @\w+:? +)+| https?:\S+/g, "")),
        el("span.note", size, story.template && el("span.template", "One template")),
      ),
      el("div.story-curve", axis ? storyCurve(story) : bar),
    );
    const node = el("details.story", summary);
    node.addEventListener("toggle", () => node.append(storyDetails(story)), { once: true });
    return node;
  });

  function draw(most) {
    const stories = shown.slice(0, most).sort((one, other) => (axis ? one.peak - other.peak : 0));
    fill(list, stories.map(({ story }) => nodes[story - 1]));
    more.hidden = most >= shown.length;
    const held = `${total === 1 ? "One story holds" : `${count(total)} stories hold`} ${percent(share)} of the posts.`;
    const cut = stories.length < total ? ` These are the ${stories.length} largest.` : "";
    const order = axis ? ` They are in the order that they peaked (${zone}), each on its own scale.` : "";
    fill(lede, total ? `${held}${cut}${order} Choose one to open it.` : "No group of these posts reports one happening.");
  }

  const lede = el("p.lede");
  draw(FIRST_STORIES);
  if (axis) new ResizeObserver(() => fill(ticks, tickLabels(axis, ticks.clientWidth))).observe(ticks);
  return el("section", { id: "stories" }, el("h2", "Stories"), lede, axis && el("div.story-row.axis", el("span"), ticks), list, more);
}
