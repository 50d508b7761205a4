"use strict";
// Everything from the package goes into the page as text, never as markup.
const { tests, solutions } = JSON.parse(document.getElementById("data").textContent);
const dialog = document.getElementById("detail");
const matrix = document.getElementById("matrix");

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

const part = (title, ...body) => make("div", "", make("h4", "", title), make("pre", "", ...body));

function picture(test) {
  return test.picture && Object.assign(make("img", ""), { src: test.picture, alt: `Test ${test.name}` });
}

function diff(lines) {
  const kinds = { "-": "removed", "+": "added", " ": "" };
  const line = ([number, sign, text]) => make("span", kinds[sign], `${String(number).padStart(3)} ${sign} ${text}\n`);
  return part("First difference (- answer, + output)", ...lines.map(line));
}

function outcome(solution, index) {
  if (!solution.runs[index]) {
    return [solution.refusal ? part("Not run", solution.refusal) : make("p", "faint", "It was not run on this test.")];
  }
  const [verdict, time, memory, detail] = solution.runs[index];
  const isCut = !detail && verdict !== "AC";
  return [
    make("p", "", make("b", `verdict ${verdict}`, verdict), ` ${time} ms, ${memory} MiB`),
    isCut && make("p", "faint", "Cut: the page has no room for this failure. The command below shows it."),
    detail && make("p", "said", detail.reason),
    detail?.diff && diff(detail.diff),
    detail?.transcript && part("Transcript (< interactor, > solution)", detail.transcript),
    detail?.laterInput && part("Input of the failing pass", detail.laterInput),
    detail?.stderr && part("Standard error", detail.stderr),
  ];
}

function show(row, column) {
  const [solution, test] = [solutions[row], tests[column]];
  if (!test) return;
  const body = make(
    "div",
    "",
    make("h3", "", solution ? `${solution.name} on ${test.name}` : test.name),
    test.description && make("p", "", test.description),
    test.origin && make("p", "faint", test.origin),
    ...(solution ? outcome(solution, column) : []),
    make("div", "pair", part("Input", test.input), part("Answer", test.answer)),
    picture(test),
    solution && part("To run it again", `${solution.command} ${test.option}`),
  );
  dialog.lastElementChild.replaceWith(body);
  if (!dialog.open) dialog.showModal();
}

// The first row holds the tests' names.
let [row, column] = [0, 0];
const cellAt = () => matrix.children[row].lastElementChild.children[column];

function select(newRow, newColumn) {
  cellAt().classList.remove("chosen");
  row = Math.max(0, Math.min(solutions.length, newRow));
  column = Math.max(0, Math.min(tests.length - 1, newColumn));
  cellAt().classList.add("chosen");
}

const position = (element) => Array.prototype.indexOf.call(element.parentNode.children, element);

matrix?.addEventListener("click", ({ target }) => {
  if (!target.matches(".cells i")) return;
  select(position(target.closest(".row")), position(target));
  show(row - 1, column);
});

matrix?.addEventListener("keydown", (event) => {
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (move) {
    select(row + move[0], column + move[1]);
    cellAt().scrollIntoView({ block: "nearest", inline: "center" });
  } else if (event.key === "Enter") {
    show(row - 1, column);
  } else {
    return;
  }
  event.preventDefault();
});

for (const button of document.querySelectorAll("button[data-test]")) {
  button.addEventListener("click", () => show(button.dataset.solution, button.dataset.test));
}
for (const image of document.querySelectorAll("img[data-picture]")) {
  image.src = tests[image.dataset.picture].picture;
}
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
