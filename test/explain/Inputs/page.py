"""Uses the pages of sample.cpp, odd.cpp, hard.cpp, and files of fifty coroutines and of none."""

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


def focus(page: Browser, name: str) -> None:
    for _ in range(12):
        page.press("Tab")
        if page.evaluate("document.activeElement.id") == name:
            return
    raise AssertionError(f"Tab does not reach {name}")


def title(page: Browser) -> str:
    return str(page.evaluate("document.getElementById('state-title').firstChild.textContent"))


def check_keyboard(page: Browser) -> None:
    page.press("]")
    focus(page, "source")
    assert page.texts("#source [aria-selected=true] .text") == ["sum += co_await length(line);"]
    page.press(*["ArrowDown"] * 5, "Enter")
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
    for wanted in (True, False):
        page.point_at("#theme", "", click=True)
        assert is_dark() == wanted
        page.open(path)
        assert is_dark() == wanted, "the choice is remembered"


def check_macros(page: Browser, path: Path) -> None:
    page.open(path, "coroutine=twice")
    assert page.texts("#source .macro .text") == [
        "#define TWICE(e) \\",
        "#define YIELD(e) co_yield (e)",
    ]
    for line, state in (("resume_2:", 2), ("resume_1:", 1), ("goto resume_2", 2), ("label = 1", 1)):
        page.point_at("#lowered .line", line, click=True)
        assert title(page) == f"In state {state}", line


def check_instances(page: Browser, path: Path) -> None:
    page.open(path, "coroutine=branch")
    assert {"send(int)", "send(std::string)", "arms"} <= set(page.texts("#coroutine option"))
    page.point_at(".field", "small")
    page.point_at(".state", "co_yield", click=True)
    assert page.texts(".state b") == ["initial", "1", "final"]
    assert "big" in page.texts(".field.dead b") and "small" in page.texts(".field.alive b")
    page.press("]")
    assert page.texts(".state b") == ["initial", "2", "final"]
    assert "small" in page.texts(".field.dead b") and "big" in page.texts(".field.alive b")
    assert page.texts("#note")[0].startswith("In state 2, branch<double> waits at co_yield 2.")
    page.press("ArrowDown")  # The focus is still among the states.
    assert page.texts("#note")[0].startswith("At the final suspension, branch<double>")
    page.press("[")
    assert page.texts("#instance :checked") == ["branch<int>"]

    page.open(path, "coroutine=both&state=2")
    assert page.texts("#state li")[:2] == [
        "Destroys awaiter_2.",
        "Destroys awaiter_1 (if its operand ran).",
    ]
    page.open(path, "coroutine=large")
    assert page.box(".field", "4096 B")["height"] > 2 * page.box(".field", "40 B")["height"]
    page.open(path, "coroutine=ticks")
    assert "co_yield '`'" in page.texts("#note code")


def check_links(page: Browser, path: Path, edited: Path) -> None:
    page.open(path, "coroutine=twice")
    page.point_at("#lowered .line", "resume_2:", click=True)
    page.open(edited, page.evaluate("location.hash.slice(1)"))
    assert page.texts("#coroutine :checked") == ["twice"] and title(page) == "In state 3"
    page.open(edited, "coroutine=gone(int)")
    assert page.texts("#note") == ["The link names the coroutine gone(int), which is not here."]


def check_small_screen(page: Browser, path: Path) -> None:
    page.resize(1024, 768)
    page.open(path, "coroutine=total")
    assert len(page.texts(".field")) >= 10 and not page.unseen(".field, .state, #state li")
    focus(page, "lowered")
    assert not page.unseen(".line.chosen"), "Tab keeps the chosen state in view"


def check_phone(page: Browser, path: Path) -> None:
    page.resize(390, 800, phone=True)
    page.open(path, "coroutine=total")
    assert page.box("header")["height"] < 80
    for text in ("await_suspend", "std::puts", "resume_2:", "decoro::start"):
        before = page.box("#lowered .line", text, reveal=True)
        page.tap("#lowered .line", text)
        assert page.box("#lowered .line", text)["top"] == before["top"], text
        assert text in page.texts("#lowered [aria-selected=true]")[0]
        sentence, footer = page.box("#note > span"), page.box("#note")
        assert footer["top"] <= sentence["top"] and sentence["bottom"] <= footer["bottom"] <= 800
    assert sentence["height"] > 62, "the last is a long sentence"
    page.tap(".field", "excess")
    assert "shares storage with line" in page.texts("#note")[0]
    page.resize(1440, 900)


def check_markup(page: Browser, path: Path) -> None:
    page.open(path, "coroutine=1")
    assert "injected" not in page.evaluate("document.title")
    assert len(page.texts("script")) == 3 and not page.texts("img")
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
    sample, odd, hard, fifty, none, edited = map(Path, sys.argv[1:])
    with chromium() as page:
        page.open(sample, "coroutine=1")
        check_pointing(page)
        check_states(page)
        check_quiet(page)
        page.open(sample)
        check_keyboard(page)
        check_quiet(page)
        check_themes(page, sample)
        check_links(page, hard, edited)
        for check, path in (
            (check_markup, odd),
            (check_macros, hard),
            (check_instances, hard),
            (check_small_screen, sample),
            (check_phone, sample),
            (check_fifty, fifty),
        ):
            check(page, path)
            check_quiet(page)
        page.open(none)
        assert page.texts("#note")[0].startswith("No coroutines in")
        check_quiet(page)


main()
