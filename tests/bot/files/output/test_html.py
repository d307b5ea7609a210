import html
import json
import re
import subprocess

import pytest
from hypothesis import given, settings

from benchmarks.screenshot import chromium
from tests.bot.files.output.reports import day, markup, one_pick, written

HOSTILE = '"><script>document.title = "ran"</script><img src=x> ' + "W" * 200

# The page allows no script, so a page around it does the measuring, through frames of a phone's width.
PROBE = """
<body><script>
const all = () => [...document.querySelectorAll("iframe")];
onload = () => document.body.textContent = JSON.stringify(all().map(frame => {
  const page = frame.contentDocument, around = page.querySelector(".pick .around");
  const before = around.checkVisibility();
  page.querySelectorAll("summary").forEach(summary => summary.click());
  const style = frame.contentWindow.getComputedStyle(page.body);
  return {
    opens: !before && around.checkVisibility(),
    around: [...around.querySelectorAll("p")].map(message => message.textContent),
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    marks: [...page.querySelectorAll(".marks a")].map(mark =>
      page.querySelector(mark.getAttribute("href") + " .words").textContent),
    foreign: page.querySelectorAll("script, img, link, [src]").length,
    paper: style.backgroundColor, ink: style.color,
  };
}));
</script>
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """What headless Chromium makes of a light, a dark and a hostile page."""
    folder = tmp_path_factory.mktemp("browser")
    if not (command := chromium(folder)):
        pytest.skip("Chromium is not installed")
    hostile = one_pick(HOSTILE, HOSTILE, heading=HOSTILE, title=HOSTILE, link=f"https://a.example/{HOSTILE}")
    pages = [("light", [day()]), ("dark", [day()]), ("light", [hostile, day()])]
    frames = (
        f'<iframe width="360" style="color-scheme: {scheme}" '
        f'srcdoc="{html.escape(written("html", *reports))}"></iframe>'
        for scheme, reports in pages
    )
    probe = folder / "probe.html"
    probe.write_text(f'<!doctype html><meta charset="utf-8">{PROBE}{"".join(frames)}', encoding="utf-8")
    dom = subprocess.run(
        [*command, "--dump-dom", probe.as_uri()], capture_output=True, check=True, timeout=120
    )
    found = json.loads(html.unescape(re.search("<body>(.*)</body>", dom.stdout.decode(), re.DOTALL)[1]))
    return dict(zip(("light", "dark", "hostile"), found, strict=True))


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour))) / 3


def test_a_click_shows_the_parent_and_the_messages_around_a_quote(seen):
    assert seen["light"]["opens"]
    assert seen["light"]["around"] == [
        "Why does checkout time out?",
        "chatter 8",
        "chatter 9",
        "It was the retry limit. Sorry.",
        "Thursday then",
        "Who owns the status page?",
    ]


def test_each_mark_of_the_timeline_leads_to_its_pick(seen):
    assert seen["light"]["marks"] == ["It was the retry limit. …", "Thursday then"]


def test_the_page_follows_the_readers_light_or_dark(seen):
    assert brightness(seen["light"]["paper"]) > 200 > 60 > brightness(seen["light"]["ink"])
    assert brightness(seen["dark"]["ink"]) > 200 > 60 > brightness(seen["dark"]["paper"])


def test_nothing_is_wider_than_a_phone(seen):
    assert not any(page["overflows"] for page in seen.values())


def test_a_hostile_message_is_only_text_in_the_browser(seen):
    assert seen["hostile"]["foreign"] == 0
    assert seen["hostile"]["marks"][0] == HOSTILE


def test_surrounding_messages_keep_their_secrets_and_spoilers():
    page = written("html", day())
    assert "the password is" in page
    assert "hunter2" not in page
    assert "butler" not in page


def test_code_is_set_apart_and_an_address_links_to_what_it_shows():
    page = written("html", one_pick('`<b>` at https://a.example/?a&b=1"x, not https://a.example/cu…'))
    address = "https://a.example/?a&amp;b=1"
    assert (
        f'><code>`&lt;b&gt;`</code> at <a class="url" href="{address}">{address}</a>&#34;x, '
        "not https://a.example/cu…<"
    ) in page


@settings(max_examples=15)
@given(markup.filter(lambda text: "`" not in text and "://" not in text))
def test_text_adds_no_tag_or_attribute(text):
    def skeleton(text):
        return re.findall('[<>"]', written("html", one_pick(text, text, heading=text, title=text)))

    assert skeleton(text) == skeleton("a")
