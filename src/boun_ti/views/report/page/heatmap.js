// A canvas for each title and group. The axis, the order and the scale are worked out in Python, as for the plots.
const windows = data.windows;
const slotCount = data.axis ? data.axis.width : 1;
const heatmapTitles = data.values.share.cells.map((_, title) => title);
const windowsOfGroup = data.groups.map(() => []);
windows.group.forEach((group, number) => windowsOfGroup[group].push(number));

const valueText = (value, kind) => (kind === "share" ? percent(value) : value.toFixed(2));
const highest = (values) => values.reduce((one, other) => Math.max(one, other), 0);

function colourOf(value, ceiling) {
  const place = Math.min(Math.sqrt(value / ceiling), 1) * (data.ramp.length - 1);
  const below = Math.min(Math.floor(place), data.ramp.length - 2);
  const channel = (stop, at) => parseInt(data.ramp[stop].slice(at, at + 2), 16);
  const mix = (at) => channel(below, at) + (channel(below + 1, at) - channel(below, at)) * (place - below);
  return `rgb(${[1, 3, 5].map(mix)})`;
}

function nearestWindow(group, slot) {
  const distance = (number) => Math.abs(windows.slot[number] + 0.5 - slot);
  return windowsOfGroup[group].reduce((best, number) => (distance(number) < distance(best) ? number : best));
}

function clearedPen(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  return canvas.getContext("2d");
}

/** Draw a group's windows, the highest last and none under a pixel wide, so that no peak is lost among thousands. */
function paint(canvas, group, values, look) {
  const pen = clearedPen(canvas);
  const step = canvas.width / slotCount;
  const gap = step >= 5 * devicePixelRatio ? Math.round(devicePixelRatio) : 0;
  for (const number of [...windowsOfGroup[group]].sort((one, other) => values[one] - values[other])) {
    const { colour, tall = 1, wide = 1 } = look(values[number]);
    const left = Math.floor(windows.slot[number] * step);
    const width = Math.max(Math.floor((windows.slot[number] + 1) * step) - left - gap, devicePixelRatio) * wide;
    const height = Math.ceil(canvas.height * tall);
    pen.fillStyle = colour;
    pen.fillRect(left, canvas.height - height, width, height);
  }
}

/** `pick(title, window)` is called on a click or an arrow key. */
function heatmap(kind, groups, pick) {
  const { cells, ceiling } = data.values[kind];
  const strips = [];
  const tip = el("div.tip", { hidden: "" });
  const mark = el("div.mark");
  const mostPosts = highest(windows.posts);
  let picked = null;

  function strip(row, group) {
    const isVolume = row < 0;
    const values = isVolume ? windows.posts : cells[row];
    const canvas = el("canvas");
    const under = (event) => nearestWindow(group, (event.offsetX / canvas.clientWidth) * slotCount);
    const figure = (number) => (isVolume ? plural(values[number], "post") : valueText(values[number], kind));
    canvas.onclick = (event) => pick(isVolume ? null : row, under(event));
    canvas.onpointerleave = () => (tip.hidden = true);
    canvas.onpointermove = (event) => {
      fill(tip, el("b", figure(under(event))), " ", windows.name[under(event)]).hidden = event.pointerType !== "mouse";
      tip.style.left = `${Math.max(event.clientX - tip.offsetWidth / 2, 4)}px`;
      tip.style.top = `${event.clientY - 42}px`;
    };
    const look = (value) => {
      if (isVolume) return { colour: "#aab3bf", tall: value / mostPosts };
      return data.axis ? { colour: colourOf(value, ceiling) } : { colour: data.ramp[3], wide: value / ceiling };
    };
    const track = el("div.track", canvas);
    const peak = windowsOfGroup[group].reduce((best, number) => (values[number] > values[best] ? number : best));
    strips.push({ row, group, track, draw: () => paint(canvas, group, values, look) });
    return el(
      "div.strip",
      data.groups[group] && el("span.group", { title: data.groups[group] }, data.groups[group]),
      track,
      !data.axis && el("span.figure", figure(peak)),
    );
  }

  function topicRow(row) {
    const { title } = data.titles[row];
    const name = el("button.name", { title, dir: "auto", onclick: () => pick(row, data.peaks[row]) }, title);
    return el("div.row.topic", name, el("div.strips", groups.map((group) => strip(row, group))));
  }

  function onkeydown(event) {
    const [down, across] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    if (down === undefined || !picked || event.altKey || event.metaKey) return;
    event.preventDefault();
    const row = Math.max(0, Math.min(rows.length - 1, Math.max(titles.indexOf(picked.title), 0) + down));
    pick(across ? picked.title : titles[row], neighbour(picked.number, across) ?? picked.number);
  }

  const titles = heatmapTitles.filter((title) => cells[title]);
  const rows = titles.map(topicRow);
  const ticks = el("div.ticks");
  const node = el(
    `div.heatmap${data.groups[0] ? ".grouped" : ""}`,
    { tabindex: 0, role: "group", "aria-label": "Topics over time. The arrow keys move between cells.", onkeydown },
    data.axis && el("div.row.volume", el("span.name", "Posts"), el("div.strips", groups.map((group) => strip(-1, group)))),
    data.axis && el("div.row.axis", el("span"), ticks),
    rows.map((row, at) => [titles[at] > 0 && titles[at] === data.first_standing && el("div.row", el("span.name.part", "Throughout")), row]),
    data.axis && colourKey(kind),
    tip,
  );
  new ResizeObserver(() => {
    strips.forEach(({ draw }) => draw());
    if (data.axis) fill(ticks, tickLabels(data.axis, ticks.clientWidth));
  }).observe(node);

  function show(title, number) {
    picked = { title, number };
    rows.forEach((row, at) => row.classList.toggle("picked", titles[at] === title));
    const wanted = titles.includes(title) ? title : -1;
    mark.remove();
    mark.style.left = `${(100 * windows.slot[number]) / slotCount}%`;
    mark.style.width = `${100 / slotCount}%`;
    if (data.axis) strips.find(({ row, group }) => row === wanted && group === windows.group[number])?.track.append(mark);
  }
  return { node, show };
}

function neighbour(number, step) {
  const ofGroup = windowsOfGroup[windows.group[number]];
  return ofGroup[ofGroup.indexOf(number) + step];
}

function tickLabels({ ticks, cuts, width }, pixels) {
  const fitting = ticks.findLast(({ most }) => most * 76 <= pixels) ?? ticks[0];
  const at = (slot) => ({ style: { left: `${(100 * slot) / width}%` } });
  return [
    fitting.ticks.filter(([slot]) => (1 - slot / width) * pixels > 36).map(([slot, text]) => el("span.tick", at(slot), text)),
    cuts.map((slot) => el("span.cut", { ...at(slot), title: "A long gap, shortened" }, "/")),
  ];
}

function colourKey(kind) {
  const { name, ceiling, ticks } = data.values[kind];
  const tick = (value) =>
    el("span", { style: { left: `${100 * Math.sqrt(value / ceiling)}%` } }, kind === "share" ? `${+(value * 100).toFixed(3)}%` : value);
  const ramp = el("div.ramp", { style: { background: `linear-gradient(to right, ${data.ramp})` } }, ticks.map(tick));
  return el("div.key", el("span.note", name), ramp);
}
