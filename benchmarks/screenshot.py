"""Remakes the README's picture: `python -m benchmarks.screenshot`. Needs Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
WIDTH, HEIGHT = 820, 1080
# The picture ends where the window does, so the page fades out there.
FADE = b"""<style>html::after { content: ""; position: fixed; inset: auto 0 0; height: 5rem;
background: linear-gradient(transparent, var(--paper)); }</style>"""


def chromium(profile: Path) -> list[str] | None:
    """The command for a headless browser that reaches no network, if one is installed."""
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))), None)
    if not program:
        return None
    return [
        program,
        "--headless",
        "--no-sandbox",  # it cannot start as root or in most containers, and only our own pages are opened
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--hide-scrollbars",
        f"--user-data-dir={profile}",
    ]


def main(example: Path = ROOT / "examples/en.jsonl", picture: Path = ROOT / "docs/digest.png") -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        browser = chromium(folder) or sys.exit("Install Chromium first.")
        page = folder / "digest.html"
        digest = [sys.executable, "-m", "bot.cli", "digest", str(example), "--format", "html"]
        page.write_bytes(subprocess.check_output(digest, cwd=ROOT) + FADE)
        view = [f"--window-size={WIDTH},{HEIGHT}", "--force-device-scale-factor=2", f"--screenshot={picture}"]
        view += ["--run-all-compositor-stages-before-draw", "--force-gpu-mem-available-mb=1024"]  # every tile
        subprocess.run([*browser, *view, page.as_uri()], check=True, capture_output=True)
    print(f"Wrote {picture}")


if __name__ == "__main__":
    main()
