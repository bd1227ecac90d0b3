import { h } from "../dom";
import { icon } from "../icons";

const SHOWN_FOR = 6000;
const MOST_SHOWN = 3;

/** Passing messages. One that is still showing is not repeated. */
export class Toasts {
  readonly element = h("div", { class: "toasts", role: "status" });

  show(message: string): void {
    const shown = [...this.element.children];
    if (shown.some((toast) => toast.textContent === message)) return;
    if (shown.length === MOST_SHOWN) shown[0]?.remove();
    const toast = h("div", "toast", icon("alert"), message);
    this.element.append(toast);
    setTimeout(() => toast.remove(), SHOWN_FOR);
  }
}
