"""Wrong solvers, each made by one plausible mutation in a right one."""

from tests.support.driver import REPOSITORY

WINS = "if (may_be_special and is_special(counts)) or search(counts, 0, 0, False):"
RUNS = 'name[1] != "c" and name[0] <= "7" for name in NAMES'
RETURN = "    return winners\n"
HDU4431 = {
    "honours_form_runs": (RUNS, 'name[0] <= ("5" if name[1] == "c" else "7") for name in NAMES'),
    "dragons_form_a_run": (RUNS, 'name == "5c" or ' + RUNS),
    "run_crosses_suits": (RUNS, "index < 25 for index in range(34)"),
    "run_reaches_honours": (RUNS, 'name == "8p" or ' + RUNS),
    "no_run_789p": (RUNS, 'name != "7p" and ' + RUNS),
    "pair_is_never_undone": ("        counts[tile] += 2\n", "        counts[tile] += 2\n        return found\n"),
    "four_are_two_pairs": ("counts.count(2) == 6", "sum(n // 2 for n in counts) == 6",
                           "counts.count(2) == 7", "sum(n // 2 for n in counts) == 7"),
    "no_honours_in_seven_pairs": ("counts.count(2) == 7", "counts[:27].count(2) == 7"),
    "orphans_with_any_tile": ("0 not in orphans and 2 in orphans", "0 not in orphans"),
    "orphans_need_thirteen_kinds_held": ("sum(orphan_counts(counts)) == 13", "all(orphan_counts(counts))"),
    "orphans_pair_cannot_be_7c": ("2 in orphans", "2 in orphans[:12]"),
    "special_hides_ordinary": (WINS, "if is_special(counts) if may_be_special else search(counts, 0, 0, False):"),
    "listed_twice_if_both_ways": (WINS, "for _ in range(is_special(counts) + search(counts, 0, 0, False)):"),
    "fifth_honour": ("counts[tile] < 4", "(counts[tile] < 4 or tile >= 27)"),
    "no_fourth_copy": ("counts[tile] < 4", "counts[tile] < 3"),
    "at_most_eight_ordinary_waits": (RETURN, "    return winners if may_be_special else winners[:8]\n"),
    "p_before_s": (RETURN, '    return sorted(winners, key=lambda name: "mpsc".index(name[1]))\n'),
    "ordered_by_rank": (RETURN, "    return sorted(winners)\n"),
    "waits_in_one_suit_only": (RETURN, "    return [w for w in winners if may_be_special or w[1] == winners[0][1]]\n"),
    "assumes_sorted_pairs": ("counts.count(2) == 6", "counts.count(2) == 6 and names == sorted(names)"),
    "state_leaks": ("\ndef winning_tiles", "\nfull = set()\n\n\ndef winning_tiles",
                    "    winners = []\n", "    winners = []\n    full.update(t for t in range(34) if counts[t] == 4)\n",
                    "counts[tile] < 4", "tile not in full"),
}  # fmt: skip
SINGLE_SUIT = {
    "seven_pairs_win": ("search(counts, 1, 0, False):", "(counts.count(2) == 7 or search(counts, 1, 0, False)):"),
    "pair_is_never_undone": HDU4431["pair_is_never_undone"],
    "fifth_nine": ("counts[tile] <= 4", "(counts[tile] <= 4 or tile == 9)"),
    "at_most_eight_waits": (RETURN, "    return winners[:8]\n"),
    "assumes_sorted": ("for tile in range(1, 10):", "for tile in range(1, min(9, max(hand[-1], 8) + (hand[0] < 9)) + 1):"),
}  # fmt: skip
MUTATIONS = {"hdu4431": HDU4431, "single-suit": SINGLE_SUIT}


def source_of(problem, mutation):
    source = (REPOSITORY / "solutions" / problem / "count_dfs.py").read_text()
    edits = MUTATIONS[problem][mutation]
    for right, wrong in zip(edits[::2], edits[1::2], strict=True):
        assert source.count(right) == 1, (mutation, right)
        source = source.replace(right, wrong)
    return source
