// Adding a title to the heatmap. A report knows the titles that its posts link most, and the server knows them all.
async function loadTitle(typed) {
  if (data.live) return ask("title", { title: typed });
  const stored = data.linked.find(([title]) => title === typed) ?? data.linked.find(([title]) => title.toLowerCase() === typed.toLowerCase());
  if (!stored) throw new Error("This report has no counts for that title. It has those that its posts link most.");
  const [title, url, numbers, posts] = stored;
  const measured = windows.posts.map(() => ({ share: 0 }));
  numbers.forEach((number, at) => (measured[number].share = posts[at] / windows.posts[number]));
  return { title, url, windows: measured };
}

/** Give a title its cells, and return its number. */
function keepTitle({ title, url, windows: measured }) {
  let number = data.titles.findIndex((known) => known.title === title);
  if (number < 0) number = data.titles.push({ title, url }) - 1;
  if (heatmapTitles.includes(number)) return number;
  heatmapTitles.unshift(number);
  const shares = (data.values.share.cells[number] = measured.map(({ share }) => share));
  if (data.live) data.values.cosine.cells[number] = measured.map(({ cosine }) => cosine);
  // A window of few posts does not place the peak by chance.
  const damping = windows.posts.reduce((sum, posts) => sum + posts) / windows.posts.length / 2;
  const heights = shares.map((share, at) => (share * windows.posts[at]) / (windows.posts[at] + damping));
  data.peaks[number] = heights.indexOf(highest(heights));
  measured.forEach(({ examples = [], ...found }, at) => {
    data.evidence[at][number] ??= { ...found, examples: examples.map((text) => data.texts.push(text) - 1) };
  });
  return number;
}

/** `added(title)` is called with the number of each title that the reader adds. */
function titleAdder(added) {
  const input = el("input", { type: "text", list: "linked", placeholder: "Add a title…", "aria-label": "Add a title", maxlength: 200 });
  const status = el("span.note", { role: "status" });
  const choices = el("datalist", { id: "linked" });
  input.addEventListener("focus", () => fill(choices, data.linked.map(([title]) => el("option", { value: title }))), { once: true });

  async function onsubmit(event) {
    event.preventDefault();
    if (!input.value.trim()) return;
    try {
      added(keepTitle(await loadTitle(input.value.trim())));
      input.value = "";
      fill(status);
    } catch (error) {
      fill(status, error.message);
    }
  }
  return el("form.adder", { onsubmit }, input, choices, el("button.action", "Add"), status);
}
