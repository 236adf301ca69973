const stepper = document.getElementById("stepper");
const [earlier, later, slider] = ["earlier", "later", "slider"].map((id) => document.getElementById(id));
const steps = JSON.parse(stepper.dataset.steps);
let current = Number(slider.defaultValue);

function show(wanted) {
  const step = Math.max(0, Math.min(steps.length - 1, wanted));
  for (const part of document.querySelectorAll(`[data-step="${current}"]`)) part.setAttribute("display", "none");
  for (const part of document.querySelectorAll(`[data-step="${step}"]`)) part.removeAttribute("display");
  for (const name of document.querySelectorAll(".step-name")) name.textContent = steps[step];
  slider.value = current = step;
  slider.setAttribute("aria-valuetext", steps[step]);
  // Not "disabled", which would take the keyboard's focus away at either end.
  earlier.setAttribute("aria-disabled", step === 0);
  later.setAttribute("aria-disabled", step === steps.length - 1);
}

earlier.addEventListener("click", () => show(current - 1));
later.addEventListener("click", () => show(current + 1));
slider.addEventListener("input", () => show(slider.valueAsNumber));
document.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  // The slider takes these keys by itself, and with Alt or Command they are the browser's.
  if (!move || event.target === slider || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  show(current + move * (event.shiftKey ? 12 : 1));
});
stepper.hidden = false;
show(current);
