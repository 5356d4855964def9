// Appended to the page of large_profile.py by ./dev integration. It uses the page as a reader would.
function checkPage() {
  const box = (name) => all("#icicle button").find((button) => button.textContent.startsWith(name));
  const text = (id) => document.getElementById(id).textContent;
  const names = () => all("#functions td:first-child").map((cell) => cell.textContent);
  const line = (source) => all("#source tr").map((row) => [...row.cells].map((cell) => cell.textContent))
    .find((cells) => cells.at(-1) === source)?.join("|");
  const press = (key) => document.activeElement.dispatchEvent(
    new KeyboardEvent("keydown", {key, bubbles: true, cancelable: true}));
  const find = (words) => {
    document.getElementById("search").value = words;
    document.getElementById("search").dispatchEvent(new Event("input"));
  };
  const awkward = "<\/script><img src=x>";

  expect("the origin", text("origin").includes("Traced") && text("notes") === "Note: <\!-- a note");
  expect("solve lies under main", size(box("solve")).top === size(box("main")).bottom);
  expect("solve has 60 %", near(size(box("solve")).width, 0.6 * size(box("all")).width));
  expect("it opens on the costliest", text("chosen") === "solve" && names()[0] === "solve");
  expect("source beside its counts", line("<\!-- <script>") === "60.0 %|40.0 %|400,000|10|2|<\!-- <script>");
  expect("the lines around it", line("before") === "||||1|before");
  expect("a recursion is one box", box("fib \u21bb") && text("folded").includes("calls to itself"));
  expect("what is left out", /Too thin.*Deeper calls.*leaves out the [\d,]+ smallest/.test(text("folded")));
  expect("few boxes and rows", all("#icicle button").length < 200 && names().length === 200);

  box(awkward).click();
  expect("zooming in", !box("fib") && size(box(awkward)).width === size(box("all")).width);
  expect("names as text", text("chosen") === awkward && !all("img").length);
  expect("a missing file", text("source").includes("gone.c: its text is not shown, as it was missing."));
  press("ArrowUp");
  expect("moving up", document.activeElement === box("solve"));
  press("Escape");
  expect("zooming out", box("fib"));
  ["ArrowDown", "ArrowDown", "ArrowRight"].forEach(press);
  expect("moving down and right", document.activeElement === box("ping"));
  all("#icicle button").at(-1).click();
  expect("deeper calls", all("#icicle button").length > 100 && text("folded").includes("callers"));
  press("Escape");

  press("/");
  expect("the key for searching", document.activeElement.id === "search");
  find("NG");
  expect("nested matches count once", text("matched") === "2 functions: at least 20.0 % with calls");
  expect("marks", all("#icicle .match").every((match) => /^p[io]ng/.test(match.textContent)) &&
         box("ping").matches(".match"));
  find("tiny99999");
  expect("the last function is found", names().join() === "tiny99999");
  find("");
  all("#functions th button")[1].click();
  expect("sorting with calls", names().slice(0, 2).join() === "main,solve");
  all("#functions td button")[0].focus();
  press("ArrowDown");
  expect("moving through the table", text("chosen") === "solve");

  choose("event", /MISSES/);
  expect("another event", near(size(box("fib")).width, 0.75 * size(box("all")).width) && !box("ping"));
  expect("no name is broken", new Set(all("#functions tbody tr").map((row) => size(row).height)).size === 1);
  expect("nothing sticks out", document.documentElement.scrollWidth <= innerWidth);
}
