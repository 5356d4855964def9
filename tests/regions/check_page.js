// Appended to the page of four runs by ./dev integration: four ranks of examples/mpi, awkward
// region names, a parallel block, and PAPI 6's files. It uses the page as a reader would.
function checkPage() {
  const box = (name) => all("#icicle button").find((button) => button.textContent.startsWith(name));

  choose("run", /imbalance/);
  expect("the extent", document.body.innerText.includes("4 ranks, 4 threads"));
  expect("it opens on an inner region", /^(work|exchange):/.test(all("#bars-title")[0].textContent));
  expect("work lies under step", size(box("work")).top === size(box("step")).bottom);
  expect("work and exchange fill step",
         near(size(box("work")).width + size(box("exchange")).width, size(box("step")).width));

  choose("metric", /faults/i);
  expect("work has nearly all faults", size(box("work")).width > 0.9 * size(box("step")).width);
  box("work").click();
  expect("zooming in", !box("step"));
  const heights = all("#bars .bar").map((bar) => size(bar).height);
  expect("a bar for each rank", heights.length === 4);
  expect("bars of 1, 2, 3 and 4 shares", heights.every((h, i) => near(h, (i + 1) * heights[0])));
  expect("the highest is rank 3", all("#bars .highest")[0].title.startsWith("rank 3"));
  box("work").click();
  expect("zooming out", box("step"));
  const column = (n) => all(`tbody td:nth-child(${n})`).map((cell) => cell.textContent);
  expect("rows by cost", column(1).join() === "step,work,exchange");
  expect("a share", column(4)[0] === "100.0 %");

  choose("run", /actor/);
  choose("metric", /instructions per cycle/);
  expect("a derived value", box("=1+1").textContent === "=1+1: 0.5");
  expect("the label", document.body.innerText.includes("Quality: simulated"));
  const names = all("tbody td:first-child").map((cell) => cell.textContent);
  expect("names as text", names.includes("<\/script><img src=x>") && !all("img").length);
  expect("it opens on the costliest", all("tr.chosen td")[0].textContent === "=1+1");
  expect("no name is broken", new Set(all("tbody tr").map((row) => size(row).height)).size === 1);
  expect("no word of a parallel block", !document.body.innerText.includes("can pass 100 %"));

  choose("run", /parallel/);
  const explains = () => document.body.innerText.includes("can pass 100 %");
  expect("a block's time, and why", parseFloat(column(4)[1]) > 100 && explains());
  choose("metric", /TOT_INS/);
  expect("counts need no excuse", !explains());
  box("w:").click();
  expect("bars for the threads of a block", all("#bars .bar").length === 2 && !all("#spread")[0].hidden);
  all("tbody tr")[0].click();
  expect("none for the whole process", all("#spread")[0].hidden);

  choose("run", /papi6/);
  expect("without times, it opens on the first event", column(3)[0] === "1,320");
}
