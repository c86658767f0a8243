"""axe-core on whatever a page shows."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"

_AUDIT = """async (within) => {
    const root = document.documentElement, shown = root.dataset.mantineColorScheme, faults = [];
    const COLOURS = ["color-contrast", "link-in-text-block"];
    for (const theme of [shown === "dark" ? "light" : "dark", shown]) {
        root.dataset.mantineColorScheme = theme;
        // A colour halfway through a transition is none that a reader sees.
        for (const motion of document.getAnimations()) if (motion instanceof CSSTransition) motion.finish();
        // Only colours differ between the themes.
        const { violations } = await axe.run(within ?? document, {
            resultTypes: ["violations"], preload: false, ...(theme !== shown && { runOnly: COLOURS }),
        });
        for (const { id, nodes } of violations)
            for (const { impact, html, failureSummary } of nodes)
                if (["serious", "critical"].includes(impact)) faults.push(`${theme}, ${id}: ${html} ${failureSummary}`);
    }
    return faults;
}"""


def check_accessibility(page, within=None):
    """Fails on anything serious or critical, in the light theme or the dark. It waits for what is loading."""
    page.locator("[role=status][aria-label=Loading]").first.wait_for(state="detached")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    faults = page.evaluate(_AUDIT, within)
    assert not faults, "\n\n".join([page.url, *faults])


def check_tabs(page, *names):
    """Opens each in turn, and checks it."""
    for name in names:
        page.get_by_role("tab", name=name, exact=True).click()
        page.get_by_role("tab", name=name, exact=True, selected=True).wait_for()
        check_accessibility(page)


def check_dialog(page):
    """Checks the one that is opening, and closes it by the keyboard."""
    page.locator("[role=dialog]:focus-within").wait_for()
    check_accessibility(page, "[role=dialog]")
    page.keyboard.press("Escape")
    page.get_by_role("dialog").wait_for(state="detached")
