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

const part = (title, ...body) => make("div", "part", make("h4", "", title), make("pre", "", ...body));

// navigator.clipboard is missing on a page that is served over plain HTTP.
function copy(text, shown) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  getSelection().selectAllChildren(shown);
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (isCopied) getSelection().removeAllRanges();
  return isCopied;
}

function copyablePart(title, text) {
  const [whole, button] = [part(title, text), make("button", "copy", "Copy")];
  button.addEventListener("click", () => {
    for (const other of dialog.querySelectorAll(".copy")) other.textContent = "Copy";
    button.textContent = copy(text, whole.lastElementChild) ? "Copied" : "Selected: copy it by hand";
  });
  whole.firstElementChild.append(" ", button);
  return whole;
}

// A copy of a text that is cut or escaped would be taken for the test.
function testPart(title, text, isExact) {
  if (isExact) return copyablePart(title, text);
  const note = make("p", "faint", "This is cut or escaped. `rinkside build --out DIR` writes the file.");
  return make("div", "", part(title, text), note);
}

function conversation({ transcript, wholeTranscript, isCut }) {
  const title = "Conversation (< from the interactor, > from the solution)";
  const shown = make("div", "conversation", isCut ? part(title, transcript) : copyablePart(title, transcript));
  if (wholeTranscript) {
    const button = make("button", "whole", "Show the whole conversation");
    button.addEventListener("click", () => shown.replaceChildren(copyablePart(title, wholeTranscript)));
    shown.append(button);
  } else if (isCut) {
    shown.append(make("p", "faint", "The command below, with -v, shows the whole conversation."));
  }
  return shown;
}

function picture(test) {
  return test.picture && Object.assign(make("img", ""), { src: test.picture, alt: `Test ${test.name}` });
}

function diff(lines) {
  const kinds = { "-": "removed", "+": "added", " ": "" };
  const sides = { "-": "answer", "+": "output", " ": "  both" };
  const line = ([number, sign, text]) => make("span", kinds[sign], `${sides[sign]} ${String(number).padStart(2)}: ${text}\n`);
  return part("First difference between the jury's answer and the solution's output", ...lines.map(line));
}

function outcome(solution, index) {
  if (!solution.runs[index]) {
    return [solution.refusal ? part("Not run", solution.refusal) : make("p", "faint", "It was not run on this test.")];
  }
  const [verdict, time, memory, detail, wasStopped] = solution.runs[index];
  const isCut = !detail && verdict !== "AC";
  return [
    make("p", "", make("b", `verdict ${verdict}`, verdict), ` ${wasStopped ? "stopped at " : ""}${time} ms, ${memory} MiB`),
    isCut && make("p", "faint", "Cut: the page has no room for this failure. The command below shows it."),
    detail && make("p", "said", detail.reason),
    detail?.diff && diff(detail.diff),
    detail?.transcript && conversation(detail),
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
    make("div", "pair", testPart("Input", test.input, test.isExact[0]), testPart("Answer", test.answer, test.isExact[1])),
    picture(test),
    solution && copyablePart("To run it again", `${solution.command} ${test.option}`),
  );
  dialog.lastElementChild.replaceWith(body);
  if (dialog.open) return;
  // So that Back closes the dialog, and does not leave the page.
  history.pushState("dialog", "");
  dialog.showModal();
  dialog.scrollTop = 0;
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
dialog.addEventListener("close", () => !dialog.open && history.state === "dialog" && history.back());
addEventListener("popstate", () => dialog.close());
// The page may have been reloaded with the dialog open.
history.replaceState(null, "");
