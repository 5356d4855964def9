// For the page of crowded.py, after which tests/support/browser.js follows.
function checkPage() {
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const chart = size(all("svg")[0]), dots = all("circle"), labels = all("text.label").map(size);
  const texts = all("svg text").map(size).filter((box) => box.width);
  expect("a dot and a label for each of ten rows", dots.length === 10 && labels.length === 10);
  expect("no text on another", texts.every((one) => texts.every((two) => one === two || !meet(one, two))));
  expect("no label on a dot", labels.every((label) => dots.every((dot) => !meet(label, size(dot)))));
  expect("all text in the chart", texts.every((box) => box.left >= chart.left && box.right <= chart.right));
  expect("names as text", !all("img").length && all("td")[0].textContent === "</svg><img src=x>");
  dots[3].dispatchEvent(new Event("pointerenter"));
  expect("the dot's row lights up", all("tr.chosen").length === 1 && all("tr.chosen")[0].dataset.row === "3");
}
