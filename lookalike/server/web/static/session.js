// Signing in, and the choice of light or dark.

import { storeKey } from "./api.js";
import { button, field, form, h } from "./dom.js";

const STORED_THEME = "lookalike-theme";

export const brand = () => h("div.brand", h("img", { src: "workbench/icon.svg", alt: "" }), "Lookalike");

export function signInPage({ refused, onkey }) {
  const key = h("input", { type: "password", required: true, autocomplete: "off", autofocus: true });
  const lasting = h("input", { type: "checkbox" });
  const submit = () => {
    storeKey(key.value.trim(), { lasting: lasting.checked });
    onkey();
  };
  return h(
    "main.sign-in",
    form(
      "form.panel",
      submit,
      brand(),
      h("h1", "Where have I seen this shape before?"),
      refused && h("p.warning", { role: "alert" }, "The server did not accept that key."),
      field("API key", key),
      h("label.check", lasting, "Remember it in this browser"),
      h("button.primary", "Sign in"),
      h(
        "p.muted",
        "The server's own key is in ",
        h("code", "admin.key"),
        " in its data directory. ",
        h("code", "lookalike demo"),
        " prints a link that signs you in.",
      ),
    ),
  );
}

export function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (localStorage.getItem(STORED_THEME) ?? (system.matches ? "dark" : "light")) === "dark";
  const apply = () => {
    document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    element.textContent = isDark() ? "Light theme" : "Dark theme";
    dispatchEvent(new Event("themechange"));
  };
  const element = button(
    "",
    () => {
      localStorage.setItem(STORED_THEME, isDark() ? "light" : "dark");
      apply();
    },
    "quiet",
  );
  system.addEventListener("change", apply);
  apply();
  return element;
}
