// Talking to the server, and searching a window's posts.
async function ask(path, query = {}, body = undefined) {
  const sent = body && { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(`api/${path}?${new URLSearchParams(query)}`, sent).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const answer = await reply.json().catch(() => ({ error: reply.statusText }));
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

/** The posts of a window, the most repeated first, `limit` at a time. */
function postSearch(postSet, limit, words = "") {
  const input = el("input", { type: "search", placeholder: "Words in a post", "aria-label": "Search the posts", maxlength: 200, value: words });
  const status = el("p.note", { role: "status" });
  const list = el("ul.found");
  const more = el("button.action", { hidden: "", onclick: () => load(list.children.length, 20) }, "More posts");
  let latest = 0;
  let timer;

  async function load(offset, limit) {
    const turn = ++latest;
    try {
      const found = await ask(`sets/${postSet}/posts`, { q: input.value, offset, limit });
      if (turn !== latest) return;
      const words = input.value.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
      if (!offset) fill(list);
      list.append(...found.posts.map(({ text, copies }) => postItem(text, words, copies)));
      fill(status, `${plural(found.matching, "post")}, ${count(found.distinct)} distinct`);
      more.hidden = list.children.length >= found.distinct;
    } catch (error) {
      fill(status, error.message);
    }
  }

  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(load, 150, 0, limit);
  };
  load(0, limit);
  const search = (words) => ((input.value = words), load(0, limit));
  return { node: el("div.search", input, status, list, more), input, search };
}
