// Posts the token of the link that was opened, and takes it out of the address bar.
function openLink() {
  const form = document.getElementById("open-link");
  const token = location.hash.slice(1);
  document.getElementById("by-hand").hidden = Boolean(token);
  document.getElementById("opening").hidden = !token;
  form.elements.link.value = token;
  if (token) {
    history.replaceState(null, "", location.pathname);
    form.submit();
  }
}

openLink();
addEventListener("hashchange", openLink);
addEventListener("pageshow", (event) => event.persisted && openLink());
