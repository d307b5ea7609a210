"""This file runs with or without PyTorch."""

import subprocess
import sys

from tests.core.chats import EXAMPLES

WITHOUT_PYTORCH = """
import sys
sys.modules["torch"] = None
from bot.cli import main
for method in ("coverage", "saliency", "neural-extractor", "pointer-generator"):
    try:
        main(["digest", sys.argv[1], "--method", method, "--format", "json"])
    except SystemExit as exit_:
        print(exit_.code)
"""


def test_without_pytorch_the_default_works_and_the_neural_methods_say_what_to_install():
    command = [sys.executable, "-c", WITHOUT_PYTORCH, EXAMPLES / "en.jsonl"]
    result = subprocess.run(command, cwd=EXAMPLES.parent, capture_output=True, encoding="utf-8", check=True)
    assert result.stdout.splitlines()[1:] == ["0", "1", "1", "1"]
    assert result.stderr.count("pip install '.[neural]'") == 3
