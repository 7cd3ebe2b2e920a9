"""Search by what photos show, with their ImageNet names as the words."""

from pathlib import Path

from harness import print_table
from library_client import new_library, paths_found
from library_marks import Figures, note
from library_media import photos

ABSENT = ["giraffe", "helicopter", "pizza", "skateboard", "windmill", "saxophone", "umbrella", "pineapple", "camel"]


def run(data: Path) -> Figures:
    stored = photos(data)
    asked = stored[1::6]  # the thresholds were set by other photos' names
    with new_library() as library:
        adding = library.add(stored, "--subjects")
        searches = [library.search_text(photo.stem.split("_", 1)[1].replace("_", " ")) for photo in asked]
        invented = [word for word in ABSENT if paths_found(library.search_text(word))]
    first = [paths_found(search)[:1] == [photo] for search, photo in zip(searches, asked, strict=True)]
    if invented:
        note("words: these are found, but are not there:", *invented)
    figures: Figures = {
        "words_first_right": sum(first) / len(asked),
        "words_invented": len(invented) / len(ABSENT),
        "words_add_cpu_seconds": adding.cpu_seconds / len(stored),
        "words_search_seconds": min(search.wall_seconds for search in searches),
    }
    print_table([["search by words", ""], *([name, f"{value:.2f}"] for name, value in figures.items())])
    return figures
