// This is the one script that is no module. A sandboxed frame can fetch neither modules nor Dash's layout unless the
// server allows that, and Dash would say nothing of use.
if (origin === "null") {
  fetch(location.pathname, { method: "HEAD" }).catch(() => {
    document.getElementById("react-entry-point")?.setAttribute("hidden", "");
    document.body.append(
      "This frame is sandboxed. Add allow-same-origin to it, or list this site in the server's LVQDASH_EMBED_ORIGINS.",
    );
  });
}
