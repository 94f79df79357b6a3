// Keys and on-screen buttons, as three controls: "left", "right" and "jump".

{
  const CONTROL_OF_KEY = {
    ArrowLeft: "left", KeyA: "left",
    ArrowRight: "right", KeyD: "right",
    ArrowUp: "jump", KeyW: "jump", Space: "jump",
  };
  /** By key or finger, the control that it holds. */
  const held = new Map();
  /** A tap may start and end between two frames. */
  const tapped = new Set();

  const isHeld = (control) => [...held.values()].includes(control);
  const buttons = document.querySelectorAll("[data-control]");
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
    const control = CONTROL_OF_KEY[event.code];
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
