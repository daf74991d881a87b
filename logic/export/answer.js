// Re-evaluates the condition tree of an `ask` page as boxes are ticked, and highlights clauses in the text.
// `simplify` and `evaluate` mirror `assign_values` and `evaluate_tree` in logic/question/conditions.py.
"use strict";

const MAX_REPEATED_LEAVES = 6;
const segments = [...document.querySelectorAll("aside [data-start]")];
const conditions = [...document.querySelectorAll(".condition")];
const values = new Map(); // question -> whether its answer is yes

function findSegments([start, end]) {
  return segments.filter((each) => start <= Number(each.dataset.start) && Number(each.dataset.start) < end);
}

function highlightClause(element) {
  const inside = findSegments([Number(element.dataset.start), Number(element.dataset.end)]);
  for (const segment of document.querySelectorAll(".highlight")) segment.classList.remove("highlight");
  for (const segment of inside) segment.classList.add("highlight");
  inside[0]?.scrollIntoView({ block: "nearest" });
}

function readTree(element) {
  if (element.matches(".condition")) return { question: element.dataset.question, metBy: element.dataset.metBy === "yes" };
  const items = [...element.children].filter((child) => child.matches(".condition, fieldset"));
  return { minimum: Number(element.dataset.minimum), items: items.map(readTree) };
}

function simplify(node, assignment) {
  if (typeof node === "boolean") return node;
  if (!node.items) return assignment.has(node.question) ? assignment.get(node.question) === node.metBy : node;
  const results = node.items.map((item) => simplify(item, assignment));
  const items = results.filter((item) => typeof item !== "boolean");
  const minimum = node.minimum - results.filter((item) => item === true).length;
  if (minimum <= 0 || minimum > items.length) return minimum <= 0;
  return items.length === 1 ? items[0] : { minimum, items };
}

function listQuestions(node) {
  return typeof node === "boolean" ? [] : node.items ? node.items.flatMap(listQuestions) : [node.question];
}

// Returns the answer, and the open questions that can change it.
function evaluate(tree) {
  const remainder = simplify(tree, values);
  const questions = listQuestions(remainder);
  const repeated = [...new Set(questions.filter((each, index) => questions.indexOf(each) < index))].slice(0, MAX_REPEATED_LEAVES);
  const cases = Array.from({ length: 1 << repeated.length }, (_, bits) =>
    simplify(remainder, new Map(repeated.map((question, index) => [question, Boolean((bits >> index) & 1)]))),
  );
  const relevant = new Set(cases.flatMap(listQuestions));
  repeated.forEach((question, index) => {
    const differs = (each, bits) => JSON.stringify(each) !== JSON.stringify(cases[bits | (1 << index)]);
    if (cases.some(differs)) relevant.add(question);
  });
  return [relevant.size ? "depends" : cases[0] ? "yes" : "no", questions.filter((each) => relevant.has(each))];
}

function recordValue(condition, box) {
  if (box?.checked) values.set(condition.dataset.question, (box.value === "met") === (condition.dataset.metBy === "yes"));
  else values.delete(condition.dataset.question);
}

function updateConditions(tree) {
  const [answer, questions] = evaluate(tree);
  for (const condition of conditions) {
    const value = simplify(readTree(condition), values);
    const status = value === true ? "met" : value === false ? "failed" : "open";
    condition.dataset.status = status;
    condition.classList.toggle("irrelevant", status === "open" && !questions.includes(condition.dataset.question));
    for (const box of condition.querySelectorAll("input")) box.checked = box.value === status;
  }
  return [answer, questions];
}

function updateAnswer(tree) {
  const [answer, questions] = updateConditions(tree);
  const badge = document.getElementById("answer");
  badge.textContent = badge.dataset.answer = answer === badge.dataset.undecided ? "unknown" : answer;
  document.getElementById("follow-up").textContent = questions[0] ?? "";
  const metCount = tree.items.filter((item) => simplify(item, values) === true).length;
  document.getElementById("explanation").textContent = `you meet ${metCount} of ${tree.items.length}, and need ${tree.minimum}`;
}

if (conditions.length) {
  const tree = readTree(document.querySelector("main > fieldset"));
  for (const condition of conditions) {
    recordValue(condition, condition.querySelector("input[checked]"));
    condition.addEventListener("click", () => highlightClause(condition));
    condition.addEventListener("change", (event) => {
      recordValue(condition, event.target);
      condition.querySelector("small").textContent = "";
      updateAnswer(tree);
    });
  }
  updateConditions(tree);
}
const clauseSegments = JSON.parse(document.querySelector("aside").dataset.clauses).flatMap(findSegments);
for (const segment of clauseSegments) segment.classList.add("clause");
clauseSegments[0]?.scrollIntoView({ block: "center" });

const rows = [...document.querySelectorAll("main tbody tr")];
for (const row of rows) {
  row.addEventListener("focus", () => {
    document.querySelector("tr.selected")?.classList.remove("selected");
    row.classList.add("selected");
    highlightClause(row);
  });
}
document.getElementById("filter")?.addEventListener("input", (event) => {
  const query = event.target.value.toLowerCase();
  for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(query);
});
