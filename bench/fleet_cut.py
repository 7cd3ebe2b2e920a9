"""What the built-in detector's early exit saves, and what each form of handing over costs in bytes and counts."""

from count_accuracy import LEFT_OUT, Outcome, error_of, is_among
from harness import SACCADE, measure, print_table, read_table, test_data

ROUTES = {
    "whole": "Here",
    "exit": "Here, with the early exit",
    "pictures": "Sent as pictures",
    "coarse": "Sent as coarse pictures",
    "features": "Sent as features",
}


def bench_cut() -> dict[str, float]:
    data = test_data()
    outcomes: dict[str, list[Outcome]] = {route: [] for route in ROUTES}
    for clip in read_table(data / "cameras.tsv"):
        for route, each in outcomes.items():  # in turn, so that a change in the machine's speed hits all alike
            job = [data / clip["file"], clip["line"], clip["classes"], route]
            line = measure(SACCADE.with_name("cut_lab"), *job).json()
            each.append(Outcome(clip, line, line["here_seconds"]))
    unseen = {route: [one for one in each if is_among(one.clip, LEFT_OUT)] for route, each in outcomes.items()}

    def total(group: list[Outcome], key: str) -> float:
        return float(sum(one.line[key] for one in group))

    def share(groups: dict[str, list[Outcome]], route: str, key: str) -> float:
        return total(groups[route], key) / total(groups["whole"], "here_seconds")

    rows = [["The network runs", "Count error", "On all clips", "CPU here", "CPU there", "kbit/s a camera"]]
    for route, name in ROUTES.items():
        errors = [f"{error_of(groups[route]):.1%}" for groups in (unseen, outcomes)]
        shares = [f"{share(unseen, route, key):.2f}" for key in ("here_seconds", "there_seconds")]
        rate = sum(8 * one.line["bytes"] / one.line["duration"] for one in unseen[route]) / len(unseen[route])
        rows.append([name, *errors, *shares, f"{rate / 1000:.0f}"])
    print_table(rows)
    return {
        "exit_saving": 1 - share(unseen, "exit", "here_seconds"),
        "exit_saving_on_all": 1 - share(outcomes, "exit", "here_seconds"),
        "exit_accuracy_loss": error_of(unseen["exit"]) - error_of(unseen["whole"]),
    }
