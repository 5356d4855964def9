// Appended to the page of long_series.py by ./dev integration. It uses the page as a reader would.
function checkPage() {
  const canvas = (i) => all("canvas")[i], text = (i) => all("section p")[i].textContent;
  const send = (type, x) => canvas(0).dispatchEvent(
      new PointerEvent(type, {clientX: size(canvas(0)).left + x, clientY: size(canvas(0)).top + 9}));
  const highest = () => charts[0].pixels.reduce((best, pixel, x, pixels) => pixel.most > pixels[best].most ? x : best, 0);

  expect("the extent", document.body.innerText.includes("100,000 intervals of 10 ms"));
  expect("a note that it was cut short", document.body.innerText.includes("stops after 1000.000 s"));
  expect("the totals", text(0) === "Whole run: 1.001M" && text(1) === "Whole run: 150 kJ");
  expect("one interval in 100,000 shows", near(highest() / charts[0].width, 0.61234));

  for (let zooms = 0; zooms < 2; zooms++) {
    const x = LEFT + highest();
    send("pointerdown", x - 4);
    send("pointerup", x + 4);
  }
  send("pointermove", LEFT + highest() + 2);
  expect("zooming in to that interval", text(0) === "612.340 s to 612.350 s: 100k/s");
  expect("energy as power, at the same time", text(1).endsWith(": 200 W"));

  choose("scale", /per interval/);
  choose("thread", /worker/);
  expect("a thread's own count", all("canvas").length === 1 && text(0).endsWith(": 995"));
  choose("thread", /script/);
  expect("names stay text", text(0).endsWith(": 5") && !all("img").length);
  all("#whole")[0].click();
  expect("zooming out", span[1] - span[0] === 1e12);
}
