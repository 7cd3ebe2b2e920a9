"""Counts and tracks objects in video, splits it into shots, and finds its copies.

>>> saccade.count("road.mp4", lines=(0, 0.75, 1, 0.75), classes="vehicle").total
"""

from saccade._blocking import Progress
from saccade._counter import Counter, Update
from saccade._counting import Count, count, preview
from saccade._library import Added, Duplicates, Library, Matches
from saccade._native import Cancelled, Error
from saccade._native import version as __version__
from saccade._picture import Picture
from saccade._report import Report, VideoWarning
from saccade._shots import ShotFinder, Shots, shots
from saccade._study import Study, StudyCount
from saccade._table import Table
from saccade._tracking import LineCounter, Tracker

__all__ = [
    "Added",
    "Cancelled",
    "Count",
    "Counter",
    "Duplicates",
    "Error",
    "Library",
    "LineCounter",
    "Matches",
    "Picture",
    "Progress",
    "Report",
    "ShotFinder",
    "Shots",
    "Study",
    "StudyCount",
    "Table",
    "Tracker",
    "Update",
    "VideoWarning",
    "__version__",
    "count",
    "preview",
    "shots",
]
