const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const filter = document.getElementById("filter");
const groups = [...document.querySelectorAll(".directory")].map((element) => ({
  element,
  rows: [...element.querySelectorAll("li")].map((row) => [row, fold(row.textContent)]),
}));

filter.addEventListener("input", () => {
  const words = fold(filter.value).split(/\s+/);
  let total = 0;
  for (const { element, rows } of groups) {
    for (const [row, text] of rows) row.hidden = !words.every((word) => text.includes(word));
    const count = rows.filter(([row]) => !row.hidden).length;
    element.querySelector(".count").textContent = count.toLocaleString("en");
    element.hidden = count === 0;
    element.open = true;
    total += count;
  }
  document.getElementById("matches").textContent =
    `${total.toLocaleString("en")} ${total === 1 ? "file" : "files"}`;
});
