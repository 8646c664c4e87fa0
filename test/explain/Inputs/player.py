"""Plays the run of traced.cpp, and gives the page traces that it must not play."""

from pathlib import Path

from browser import Browser, chromium


def view(page: Browser) -> list[list[str]]:
    return [page.texts(each) for each in ("#note", ".chain", ".line.current .text")]


def check_playing(page: Browser) -> None:
    page.open(Path("run.html"))
    assert page.texts("#problem") == [""] and page.texts("#chains") == ["No frame is alive."]
    forward = []
    for _ in range(20):
        page.press(".")
        forward.append(view(page))
    assert forward[3][2] == ["const long got = co_await inner(2);", "f.label = 1;"]
    assert forward[8] == [
        [
            "inner #2 resumes at label 1, line 15, on thread 2, "
            "from code outside any lowered coroutine."
        ],
        ["outer #1 suspended at label 1, line 20 awaits inner #2 running from label 1, line 15"],
        ["co_await Hop{};", "resume_1:"],
    ]
    assert forward[11][:2] == [
        ["outer #1 resumes at label 1, line 20, in place of inner #2."],
        ["outer #1 running from label 1, line 20", "inner #2 finished"],
    ]
    assert forward[16][1] == ["operator< #3 not started"] and not forward[19][1]
    assert page.texts("#place")[0].startswith("<img src=x") and not page.texts("img")
    for expected in reversed(forward[:-1]):
        page.point_at("#back", "", click=True)
        assert view(page) == expected

    page.point_at("#step", "", click=True)
    assert page.texts("#clock")[0].startswith("event 10 of 20, thread 2")
    page.point_at("#play", "", click=True)
    page.wait_for("document.getElementById('step').value >= 12")
    page.point_at("#play", "Pause", click=True)
    assert page.texts("#play") == ["Play"]

    page.resize(390, 800, phone=True)
    page.open(Path("run.html"))
    page.tap("#forward")
    assert view(page) == forward[0]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.resize(1440, 900)


def problem_with(page: Browser, name: str, text: str) -> str:
    Path("given.json").write_text(text)
    page.open(Path(name))
    before = page.texts("#problem")[0]
    page.choose_file("#open", Path("given.json"))
    page.wait_for(f"document.getElementById('problem').textContent !== {before!r}")
    assert not page.heard("Runtime.exceptionThrown")
    return page.texts("#problem")[0]


def check_problems(page: Browser) -> None:
    page.open(Path("short.html"))
    assert "it has the first 9 events, and 11 more did not fit" in page.texts("#problem")[0]
    page.press(*"." * 10)
    assert page.texts("#clock")[0].startswith("event 9 of 9")

    good = Path("short.json").read_text()
    for name, text, message in (
        ("run.html", good[:900], "is cut short or damaged"),
        ("run.html", "[1]", "is not a trace"),
        ("run.html", good.replace('"label":1', '"label":7'), "is damaged"),
        ("run.html", good.replace('"decoro":1', '"decoro":2'), "another version"),
        ("moved.html", good, "other source: outer in traced.cpp suspends at other lines"),
        ("other.html", good, "other source: it has none of the coroutines of hard.cpp"),
    ):
        assert message in problem_with(page, name, text), message
        assert page.unseen("#play")

    markup = "<img src=x onerror=alert(1)>"
    assert "did not fit" in problem_with(page, "run.html", good.replace("inner", markup))
    page.press(*"...")
    assert page.texts("#note")[0].startswith(f"{markup} #2 is called by outer #1")
    assert page.texts("#note")[0].endswith("Its code is not on this page.")
    assert not page.texts("img")


with chromium() as browser:
    check_playing(browser)
    assert not browser.heard("Runtime.exceptionThrown")
    check_problems(browser)
