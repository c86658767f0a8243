"""axe-core on whatever a page shows."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"

_AUDIT = """async () => {
    const root = document.documentElement, shown = root.dataset.mantineColorScheme, faults = [];
    const COLOURS = ["color-contrast", "link-in-text-block"];
    for (const theme of [shown === "dark" ? "light" : "dark", shown]) {
        root.dataset.mantineColorScheme = theme;
        // A colour halfway through a transition is none that a reader sees.
        for (const motion of document.getAnimations()) if (motion instanceof CSSTransition) motion.finish();
        // Only colours differ between the themes.
        const { violations } = await axe.run(document, {
            resultTypes: ["violations"], preload: false, ...(theme !== shown && { runOnly: COLOURS }),
        });
        for (const { id, nodes } of violations)
            for (const { impact, html, failureSummary } of nodes)
                if (["serious", "critical"].includes(impact)) faults.push(`${theme}, ${id}: ${html} ${failureSummary}`);
    }
    return faults;
}"""


def check_accessibility(page):
    """Fails on anything serious or critical, in the light theme or the dark. Call it once the screen has loaded."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    faults = page.evaluate(_AUDIT)
    assert not faults, "\n\n".join([page.url, *faults])
