"""Precision and recall of the first answer, for each configuration and application, with aggregation and without."""

from pathlib import Path

from harness import print_table
from library_applications import mark_applications
from library_client import Library, new_library
from library_marks import Figures, Marks, note
from library_modes import Trial, duplicate_trial, panorama_trial, people_trial, similar_trial

SWITCHES = [[], ["--no-aggregation"]]


def mark_trial(library: Library, trial: Trial, switch: list[str]) -> dict[str, Marks]:
    marks = {name: Marks() for name in trial.questions}
    for name, questions in trial.questions.items():
        for query, answers in questions.items():
            first = next(iter(library.matches(query, "--mode", trial.mode, *switch)), None)
            if not marks[name].add_first(first, answers):
                note(f"{name}:", *switch, query, *(["falsely matches", first] if first else ["is missed"]))
    return marks


def run(data: Path) -> Figures:
    columns: list[dict[str, Marks]] = [{} for _ in SWITCHES]
    for make in (duplicate_trial, similar_trial, people_trial, panorama_trial):
        trial = make(data)
        with new_library() as library:
            library.add(trial.stored, *trial.add_options)
            for column, switch in zip(columns, SWITCHES, strict=True):
                column |= mark_trial(library, trial, switch)
    for column, applications in zip(columns, mark_applications(data, SWITCHES), strict=True):
        column |= applications
    together, apart = columns
    rows = [["first answer", "precision", "recall", "without aggregation: precision", "recall"]]
    figures: Figures = {}
    for name in together:
        rows.append([name.replace("_", " "), *together[name].cells(), *apart[name].cells()])
        figures |= together[name].figures(name) | apart[name].figures(f"{name}_unaggregated")
    print_table(rows)
    return figures | {"people_recall": figures["people_other_shot_recall"]}
