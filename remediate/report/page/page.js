const form = document.getElementById("filters");
const cards = [...document.querySelectorAll("main > article")];

function mentions(card, words) {
  const names = [...card.querySelectorAll("h3, cite, dd")];
  return names.some((name) => name.textContent.toLowerCase().includes(words));
}

function filter() {
  const chosen = new FormData(form);
  const outcomes = chosen.getAll("outcome");
  const passes = chosen.getAll("pass");
  const words = chosen.get("words").trim().toLowerCase();
  for (const card of cards) {
    const wanted = outcomes.includes(card.dataset.outcome) && passes.includes(card.dataset.pass);
    card.hidden = !wanted || (words !== "" && !mentions(card, words));
  }
  document.getElementById("empty").hidden = cards.some((card) => !card.hidden);
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
filter();
