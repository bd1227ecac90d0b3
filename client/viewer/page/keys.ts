// Keyboard shortcuts. They give way to a field that takes text, and to a control that was reached
// with Tab, but not to one that was merely clicked.

let tabbed = false;
addEventListener("keydown", ({ key }) => (tabbed ||= key === "Tab"));
addEventListener("pointerdown", () => (tabbed = false));

function usesKey(target: EventTarget | null, key: string): boolean {
  if (document.querySelector("dialog[open]")) return true;
  if (target instanceof HTMLInputElement) {
    if (target.type === "range") return tabbed && /^(Arrow|Home|End)/.test(key);
    return target.type !== "checkbox" || (tabbed && key === " ");
  }
  if (target instanceof HTMLSelectElement) return tabbed;
  return tabbed && key === " " && target instanceof HTMLButtonElement;
}

/** A letter is given in lower case, and matches either. */
export function onKey(key: string, act: (event: KeyboardEvent) => void): void {
  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== key.toLowerCase()) return;
    if (event.ctrlKey || event.metaKey || event.altKey || usesKey(event.target, event.key)) return;
    event.preventDefault();
    // Firefox moves through a list even when the key's default is prevented.
    if (event.target instanceof HTMLSelectElement) event.target.blur();
    act(event);
  });
}
