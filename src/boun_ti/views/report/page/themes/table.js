// The table of themes, in the report and on the server's page for writing them.
const tenths = (share) => `${(share * 100).toFixed(1)}%`;
const isKnown = (number) => typeof number === "number";

/** A ring at the raw share, and a dot on a line for the corrected one and its interval. */
function shareMarks(row, most) {
  const at = (share) => `${(100 * share) / most}%`;
  return el(
    "div.marks",
    { "aria-hidden": true },
    isKnown(row.estimate) && el("i.interval", { style: { left: at(row.low), width: at(row.high - row.low) } }),
    el("i.raw", { style: { left: at(row.share) } }),
    isKnown(row.estimate) && el("i.estimate", { style: { left: at(row.estimate) } }),
  );
}

function themesTable(rows, nameOf = (row) => row.title) {
  const most = Math.max(...rows.map((row) => Math.max(row.share, row.high ?? 0))) || 1;
  const measure = (row, name) =>
    isKnown(row[name]) && [
      row[name].toFixed(2),
      isKnown(row[`${name}_low`]) && el("span.note", `${row[`${name}_low`].toFixed(2)} to ${row[`${name}_high`].toFixed(2)}`),
    ];
  const columns = [
    ["Posts", (row) => count(row.supporting)],
    ["○ Raw share", (row) => tenths(row.share)],
    [
      "● Corrected share",
      (row) =>
        isKnown(row.estimate)
          ? [el("b", tenths(row.estimate)), el("span.note", `${tenths(row.low)} to ${tenths(row.high)}`)]
          : el("span.note", row.note ?? "not labelled"),
    ],
    ["", (row) => shareMarks(row, most)],
    ["Labels", (row) => row.labelled && count(row.labelled)],
    ["Precision", (row) => measure(row, "precision")],
    ["Recall", (row) => measure(row, "recall")],
    ["Coders' alpha", (row) => measure(row, "alpha")],
  ].filter(([, cell]) => rows.some(cell));
  return el(
    "div.scrolls",
    el(
      "table.themes",
      el("tr", el("th", "Theme"), columns.map(([heading]) => el("th", heading))),
      rows.map((row) => el("tr", el("th", { dir: "auto" }, nameOf(row)), columns.map(([, cell]) => el("td", cell(row))))),
    ),
  );
}

function themeNotes({ pairs, methods }) {
  const pair = ({ first, second, posts, lift }) =>
    el("li", el("bdi", first), " with ", el("bdi", second), el("span.note", ` ${plural(posts, "post")}, ${lift.toFixed(1)} times chance`));
  return [
    pairs.length > 0 && [el("h4", "Go together, by raw matches"), el("ul.together", pairs.map(pair))],
    methods.length > 0 && el("details.methods", el("summary", "Methods paragraph"), methods.map((line) => line && el("p", line))),
  ];
}

function themesSection() {
  const lede = "A raw share counts matched posts. A corrected one rests on a labelled sample. Ranges are 95% intervals.";
  return data.themes && el("section", { id: "themes" }, el("h2", "Themes"), el("p.lede", lede), themesTable(data.themes.rows), themeNotes(data.themes));
}
