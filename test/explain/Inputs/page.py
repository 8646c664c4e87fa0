"""Uses the pages of sample.cpp, odd.cpp, and files of fifty coroutines and of none."""

import sys
from pathlib import Path

from browser import Browser, chromium


def check_pointing(page: Browser) -> None:
    page.point_at("#source .line", "sum += co_await")
    lit = "\n".join(page.texts("#lowered .lit"))
    assert "await_ready" in lit and "await_resume" in lit and "puts" not in lit, lit
    page.point_at("#lowered .line", "await_ready")
    assert page.texts("#source .lit .text") == ["sum += co_await length(line);"]
    assert "names the coroutine that runs next ([expr.await])" in page.texts("#note")[0]
    page.point_at(".field", "excess")
    assert page.texts("#source .lit .text") == ["double excess = sum - 100;"]
    assert "shares storage with line" in page.texts("#note")[0]
    assert page.texts("#source .await") == ["co_await", "co_await", "co_return"]


def check_states(page: Browser) -> None:
    assert len(page.texts(".edge")) == 7 and len(page.texts(".edge.leaves")) == 3
    assert page.texts(".field.dead b") == ["excess"]
    assert page.texts("#state li") == ["Destroys awaiter_1.", "Destroys line.", "Frees the frame."]
    page.point_at(".state", "suspend_always", click=True)
    assert sorted(page.texts(".field.dead b")) == ["awaiter_1", "line", "round"]
    assert page.texts("[data-tag=resumes] .text") == ["resume_2:"]
    assert page.texts("#state li") == ["Frees the frame."]


def check_keyboard(page: Browser) -> None:
    page.press("]", *["Tab"] * 5)
    assert page.evaluate("document.activeElement.id") == "source"
    page.press(*["ArrowDown"] * 9, "Enter")
    assert "resume_2:" in page.texts("#lowered .lit .text")
    assert page.texts("#state-title")[0].startswith("In state 2")
    page.press("Tab", "ArrowDown")
    assert page.texts("#state-title")[0].startswith("At the final suspension")
    page.press("Tab", "End")
    assert page.texts("#source .lit .gutter") == ["25"]
    page.press("]")
    page.evaluate("document.getElementById('instance').focus()")
    assert "char" in page.texts(".field .type")
    page.press("ArrowDown")
    assert "long double" in page.texts(".field .type")


def check_themes(page: Browser, path: Path) -> None:
    def is_dark() -> bool:
        return bool(page.evaluate("getComputedStyle(document.body).backgroundColor[4] === '1'"))

    for scheme in ("dark", "light"):
        page.prefer(scheme)
        page.open(path)
        assert is_dark() == (scheme == "dark")
        page.point_at("#theme", "", click=True)
        assert is_dark() != (scheme == "dark")


def check_markup(page: Browser, path: Path) -> None:
    page.open(path, "coroutine=1")
    assert "injected" not in page.evaluate("document.title")
    assert len(page.texts("script")) == 2 and not page.texts("img")
    for selector in ("#source", "#lowered", "#states"):
        assert "<img src=x onerror=alert(1)> &amp;" in page.texts(selector)[0]
    assert "</script><script>" in page.texts("#source .comment")[0]


def check_fifty(page: Browser, path: Path) -> None:
    page.open(path)
    for number in range(1, 51):
        assert f"Lazy step_{number}(" in page.texts("#source")[0]
        assert len(page.texts(".state")) == number + 2
        page.press("]")
    page.press("[")
    page.point_at(".state", "final", click=True)
    for width in (1440, 420):
        page.resize(width, 900)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def check_quiet(page: Browser) -> None:
    assert not page.heard("Runtime.exceptionThrown")
    assert len(page.heard("Network.requestWillBeSent")) == 1, "only the page itself is loaded"


def main() -> None:
    sample, odd, fifty, none = map(Path, sys.argv[1:])
    with chromium() as page:
        page.open(sample, "coroutine=1")
        check_pointing(page)
        check_states(page)
        check_quiet(page)
        page.open(sample)
        check_keyboard(page)
        check_quiet(page)
        check_themes(page, sample)
        for check, path in ((check_markup, odd), (check_fifty, fifty)):
            check(page, path)
            check_quiet(page)
        page.open(none)
        assert page.texts("#note")[0].startswith("No coroutines in")
        check_quiet(page)


main()
