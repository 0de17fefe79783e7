"""Read a statement that has 1 MB of something else in it, beside the same one without."""

from tests.benchmarks.harness import JUDGE, playground, side_by_side
from tests.support.statements import SAVED_PAGE, prose

SIZE = 10**6
SENTENCE = "The next line contains $n$ integers $b_i$ ($1 \\le b_i \\le 9$). "
TOLD = "The only line contains an integer $n$ ($1 \\le n \\le 9$).\n\n"
IMAGE = f'<img src="data:image/png;base64,{"QUJD" * (SIZE // 4)}">'
PAGES = {
    "an image": SAVED_PAGE.replace("number of books.", f"number of books.{IMAGE}"),
    "menus": SAVED_PAGE.replace("<body>", "<body><nav>" + "<a>Home</a>" * (SIZE // 11) + "</nav>"),
    "sentences": prose(TOLD + SENTENCE * (SIZE // len(SENTENCE))),
    "paragraphs": prose(TOLD + "No.\n\n" * (SIZE // 5)),
    "brackets": prose(TOLD + "(" * SIZE),
}


def measure():
    with playground() as folder:
        (folder / "plain").write_text(SAVED_PAGE)
        for name, page in PAGES.items():
            (folder / "large").write_text(page)
            commands = ([JUDGE, "spec", "--statement", own] for own in ("large", "plain"))
            large, plain = side_by_side(folder, 5, *commands)
            print(f"  1 MB of {name}: {large:.2f} s, {large / plain:.1f}x {plain:.2f} s without")
