from benchmarks.wording_check import CASES, fate, play, read_cases


def test_no_planted_mistake_is_shown_unmarked_and_no_truth_is_withheld():
    cases = [case for path in sorted(CASES.glob("*.jsonl")) for case in read_cases(path)]
    assert cases
    assert [
        case["id"] for case, output in play(cases) if fate(output) == ("withheld" if case["true"] else "shown")
    ] == []
