// The shop's behaviour in the page: toasts, adding to the basket, drop-downs that apply at once, and confirmations.
"use strict";

{
  /** @typedef {{text: string, refused: boolean, items: number}} Added */

  const TOAST_MILLISECONDS = 8000;

  /** @param {Element} toast */
  const dismissLater = (toast) => setTimeout(() => toast.remove(), TOAST_MILLISECONDS);

  /**
   * @param {string} text
   * @param {boolean} refused
   */
  const showToast = (text, refused) => {
    const toast = document.createElement("p");
    toast.className = "toast";
    toast.setAttribute("role", refused ? "alert" : "status");
    toast.textContent = text;
    document.getElementById("toasts")?.replaceChildren(toast);
    dismissLater(toast);
  };

  /** @param {string} slug */
  const add = async (slug) => {
    try {
      const response = await fetch(`/basket/${slug}/add`, { method: "POST" });
      /** @type {Added} */
      const added = await response.json();
      document.getElementById("items")?.replaceChildren(String(added.items));
      showToast(added.text, added.refused);
    } catch {
      showToast("The shop did not answer", true);
    }
  };

  document.querySelectorAll(".toast").forEach(dismissLater);

  document.querySelectorAll("button").forEach((button) => {
    const slug = button.dataset.adds;
    if (slug) button.addEventListener("click", () => add(slug));
  });

  document.querySelectorAll("select").forEach((select) => {
    if ("submits" in select.dataset) select.addEventListener("change", () => select.form?.requestSubmit());
  });

  document.querySelectorAll("form").forEach((form) => {
    form.addEventListener("submit", (event) => {
      if (form.dataset.asks && !confirm(form.dataset.asks)) event.preventDefault();
    });
  });
}
