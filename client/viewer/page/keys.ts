// Keyboard shortcuts, which give way to any control that has a use for the key.

function usesKey(target: EventTarget | null, key: string): boolean {
  if (target instanceof HTMLInputElement) {
    if (target.type === "range") return /^(Arrow|Home|End)/.test(key);
    return target.type !== "checkbox" || key === " ";
  }
  if (target instanceof HTMLSelectElement) return true;
  // Space presses a button that was reached by keyboard, but not one that was merely clicked.
  return key === " " && target instanceof HTMLButtonElement && target !== clicked;
}

let clicked: Element | null = null;
addEventListener("pointerdown", ({ target }) => {
  clicked = target instanceof Element ? target.closest("button") : null;
});

/** A letter is given in lower case, and matches either. */
export function onKey(key: string, act: (event: KeyboardEvent) => void): void {
  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== key.toLowerCase()) return;
    if (event.ctrlKey || event.metaKey || event.altKey || usesKey(event.target, event.key)) return;
    event.preventDefault();
    act(event);
  });
}
