// Follows a job until it ends. The server then shows its result at the same address.

const doing = document.querySelector("#doing");
const bar = document.querySelector("progress");

function show({ state, progress }) {
  const { label, done, total } = progress ?? { label: state === "queued" ? "waiting to start" : "starting" };
  const count = total > 1e6 ? `${Math.floor((100 * done) / total)}%` : total ? `${done} of ${total}` : done;
  doing.textContent = label[0].toUpperCase() + label.slice(1) + (count ? `: ${count}` : "");
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

while (doing) {
  const response = await fetch(`/api/jobs/${doing.dataset.job}?wait=0.4`).catch(() => null);
  if (!response) {
    doing.textContent = "naql does not answer. The job resumes when naql is started again.";
    await new Promise((wake) => setTimeout(wake, 2000));
    continue;
  }
  const job = response.ok && (await response.json());
  if (!job || job.state === "done" || job.state === "failed") {
    location.reload();
    break;
  }
  show(job);
}
