// Follows a checkPage() in a page: gives it these helpers, runs it, and leaves the verdict as title.
const all = (selector) => [...document.querySelectorAll(selector)];
const size = (element) => element.getBoundingClientRect();
const expect = (what, holds) => { if (!holds) throw new Error(what); };
const near = (a, b) => Math.abs(a / b - 1) < 0.03;
const choose = (id, matches) => {
  const select = document.getElementById(id);
  select.selectedIndex = [...select.options].findIndex((option) => matches.test(option.text));
  expect(`a choice of ${matches}`, select.selectedIndex >= 0);
  select.dispatchEvent(new Event("change"));
};

try {
  checkPage();
  expect("no other resource", performance.getEntriesByType("resource").length === 0);
  document.title = "page: passed";
} catch (error) {
  document.title = `page: failed: ${error.message}`;
}
