// This page answers a form. Without this, reloading it would offer to send the form again.
history.replaceState(null, "", location.href);
