/** The theme is the system's until the user chooses one. */

const KEY = "reverie-theme";

export function applySavedTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

export function toggleTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.setItem(KEY, (localStorage.getItem(KEY) ?? system) === "dark" ? "light" : "dark");
  applySavedTheme();
}
