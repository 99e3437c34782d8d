// `statelab serve` adds this to each page. A built site does not have it.
{
  const { build } = document.currentScript.dataset;
  const banner = Object.assign(document.createElement("p"), {
    className: "callout",
    role: "alert",
  });
  banner.style.cssText =
    "position: sticky; top: 0; z-index: 99; margin: 0; border-radius: 0; overflow-wrap: anywhere";

  setInterval(async () => {
    // While the server is stopped, the page goes on as it is.
    const latest = await fetch("/reload.json").then(
      (answer) => answer.json(),
      () => null,
    );
    if (!latest) return;
    if (latest.build !== build) location.reload();
    const text = `This page is from before your last edit. ${latest.error}`;
    if (!latest.error) banner.remove();
    else if (!banner.isConnected || banner.textContent !== text) {
      banner.textContent = text;
      document.body.prepend(banner);
    }
  }, 500);
}
