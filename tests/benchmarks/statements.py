"""Read a statement that has 1 MB of something else in it, beside the same one without.

PAGES may be a pattern of files, such as `pages/*/page.html`, to count how many are read in full.
"""

import glob
import os
import statistics
import time
from contextlib import suppress

import judge
from tests.benchmarks.harness import JUDGE, playground, side_by_side
from tests.support.statements import SAVED_PAGE, prose

SIZE = 10**6
SENTENCE = "The next line contains $n$ integers $b_i$ ($1 \\le b_i \\le 9$). "
TOLD = "The only line contains an integer $n$ ($1 \\le n \\le 9$).\n\n"
IMAGE = f'<img src="data:image/png;base64,{"QUJD" * (SIZE // 4)}">'
LARGE_PAGES = {
    "an image": SAVED_PAGE.replace("number of books.", f"number of books.{IMAGE}"),
    "menus": SAVED_PAGE.replace("<body>", "<body><nav>" + "<a>Home</a>" * (SIZE // 11) + "</nav>"),
    "sentences": prose(TOLD + SENTENCE * (SIZE // len(SENTENCE))),
    "paragraphs": prose(TOLD + "No.\n\n" * (SIZE // 5)),
    "brackets": prose(TOLD + "(" * SIZE),
}


def measure():
    if pattern := os.environ.get("PAGES"):
        count_read(sorted(glob.glob(pattern)))
        return
    with playground() as folder:
        (folder / "plain").write_text(SAVED_PAGE)
        for name, page in LARGE_PAGES.items():
            (folder / "large").write_text(page)
            commands = ([JUDGE, "spec", "--statement", own] for own in ("large", "plain"))
            large, plain = side_by_side(folder, 5, *commands)
            print(f"  1 MB of {name}: {large:.2f} s, {large / plain:.1f}x {plain:.2f} s without")


def count_read(paths):
    specs, seconds = [], []
    with judge.Session() as session:
        for path in paths:
            start = time.perf_counter()
            with suppress(judge.JudgeError):
                specs.append(session.spec(statement=path))
            seconds.append(time.perf_counter() - start)
    told = [spec for spec in specs if not spec.startswith("# The format")]
    whole = [spec for spec in told if "# guessed" not in spec and "# not understood" not in spec]
    print(f"  of {len(paths)} pages, the format is read from the text of {len(told)}")
    print(f"  {len(whole)} are read with no guess and no gap")
    print(f"  median {statistics.median(seconds):.2f} s, longest {max(seconds):.1f} s")
