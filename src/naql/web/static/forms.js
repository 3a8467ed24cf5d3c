// Drop zones, forms that start a job, and delete buttons. Each calls the same API that scripts do.

const chosen = new Map();
const CLUTTER = /(^|\/)(\.|~\$|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i;

function problemIn(body, status) {
  try {
    const { detail } = JSON.parse(body);
    return detail[0].toUpperCase() + detail.slice(1);
  } catch {
    return status ? `naql answered with error ${status}.` : "naql did not answer. Is it still running?";
  }
}

function showChosen(zone) {
  const rows = chosen.get(zone).map((item) => {
    const [row, name, remove] = ["li", "bdi", "button"].map((tag) => document.createElement(tag));
    name.textContent = item.name;
    Object.assign(remove, { type: "button", className: "quiet", textContent: "Remove", ariaLabel: `Remove ${item.name}` });
    remove.onclick = () => choose(zone, chosen.get(zone).filter((other) => other !== item));
    row.append(name, remove);
    return row;
  });
  zone.querySelector(".chosen").replaceChildren(...rows);
}

function choose(zone, items) {
  chosen.set(zone, items);
  showChosen(zone);
}

/** A dropped folder's files are named by their paths below it. */
async function filesIn(folder, prefix = "") {
  const reader = folder.createReader();
  const found = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const entry of batch.filter(({ name }) => !CLUTTER.test(name))) {
      if (entry.isDirectory) found.push(...(await filesIn(entry, `${prefix}${entry.name}/`)));
      else found.push({ name: prefix + entry.name, file: await new Promise((...ends) => entry.file(...ends)) });
    }
  }
  return found;
}

function dropped(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesIn(entry) : file ? [{ name: file.name, file }] : [];
}

for (const zone of document.querySelectorAll(".drop")) {
  const input = zone.querySelector("input");
  const add = (items) => choose(zone, [...chosen.get(zone), ...items]);
  chosen.set(zone, []);
  input.onchange = () => {
    add([...input.files].map((file) => ({ name: file.name, file })));
    input.value = "";
  };
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = async (event) => {
    zone.classList.remove("over");
    add((await Promise.all([...event.dataTransfer.items].map(dropped))).flat());
  };
}
// A file that misses its zone must not replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

function contentOf(form) {
  const data = new FormData(form);
  for (const zone of form.querySelectorAll(".drop")) {
    data.delete(zone.dataset.field);
    chosen.get(zone).forEach(({ name, file }) => data.append(zone.dataset.field, file, name));
  }
  form.querySelectorAll("[type=checkbox]:not(:checked, [value])").forEach(({ name }) => data.set(name, false));
  return data;
}

function startJob(form) {
  const [button, bar, problem] = [".primary", "progress", ".problem"].map((part) => form.querySelector(part));
  const data = contentOf(form);
  const size = [...data.values()].reduce((sum, value) => sum + (value.size ?? value.length), 0);
  if (size > form.dataset.limit) {
    problem.textContent = `That is ${Math.ceil(size / 1e6)} MB, over the limit of ${form.dataset.limit / 1e6} MB.`;
    return;
  }
  // fetch() cannot report an upload's progress.
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onloadend = () => {
    [button.disabled, bar.hidden] = [false, true];
    if (request.status >= 200 && request.status < 300) location.assign(`/jobs/${JSON.parse(request.responseText).id}`);
    else problem.textContent = problemIn(request.responseText, request.status);
  };
  [button.disabled, bar.hidden, problem.textContent] = [true, false, ""];
  request.open("POST", form.getAttribute("action"));
  request.send(data);
}

for (const form of document.querySelectorAll("form[data-job]")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    startJob(form);
  };
}

for (const button of document.querySelectorAll("[data-delete]")) {
  button.onclick = async () => {
    if (!confirm(button.dataset.question)) return;
    const response = await fetch(button.dataset.delete, { method: "DELETE" }).catch(() => null);
    if (response?.ok) location.assign(button.dataset.then || location.href);
    else alert(problemIn(await response?.text(), response?.status));
  };
}
