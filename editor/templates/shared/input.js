// Keys and on-screen buttons, as controls. A button names its own in `data-control`, and its keys in `data-keys`.

{
  const buttons = [...document.querySelectorAll("[data-control]")];
  /** By key or finger, the control that it holds. */
  const held = new Map();
  /** A tap may start and end between two frames. */
  const tapped = new Set();

  const isHeld = (control) => [...held.values()].includes(control);
  const lightButtons = () => buttons.forEach((button) => button.classList.toggle("held", isHeld(button.dataset.control)));

  const press = (event, source, control) => {
    event.preventDefault();
    held.set(source, control);
    tapped.add(control);
    lightButtons();
  };
  const release = (source) => {
    held.delete(source);
    lightButtons();
  };

  addEventListener("keydown", (event) => {
    const control = buttons.find((button) => button.dataset.keys.split(" ").includes(event.code))?.dataset.control;
    if (control && !event.ctrlKey && !event.metaKey && !event.altKey) press(event, event.code, control);
  });
  addEventListener("keyup", (event) => release(event.code));
  for (const button of buttons) {
    button.addEventListener("pointerdown", (event) => press(event, event.pointerId, button.dataset.control));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
  }
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => release(event.pointerId));
  addEventListener("blur", () => [...held.keys()].forEach(release));

  /** The controls that have been down since the last call. */
  window.readControls = () => {
    const controls = new Set([...held.values(), ...tapped]);
    tapped.clear();
    return controls;
  };
}
