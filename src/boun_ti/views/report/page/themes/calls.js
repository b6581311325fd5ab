// What the pages for writing and labelling themes share.
const problem = el("p.problem", { role: "alert", hidden: "" });

function complain(message) {
  fill(problem, message && message[0].toUpperCase() + message.slice(1)).hidden = !message;
}

/** Ask the server. A GET has its fields in the address. */
async function call(method, route, fields = {}) {
  const sent = method === "GET" ? {} : { headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const query = method === "GET" ? `?${new URLSearchParams(fields)}` : "";
  const response = await fetch(`api/themes${route}${query}`, { method, ...sent }).catch(() => {
    throw new Error("the server does not answer.");
  });
  const reply = await response.json().catch(() => ({ error: `the server answered ${response.status}.` }));
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** Make a handler that shows its own failure. */
const guarded = (action) => async (event) => {
  event?.preventDefault();
  complain("");
  await action().catch((error) => complain(error.message));
};

const hashTheme = () => new URLSearchParams(location.hash.slice(1)).get("theme");
const themeHash = (theme) => `#${new URLSearchParams({ theme })}`;
