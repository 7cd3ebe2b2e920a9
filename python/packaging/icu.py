"""Makes ICU's data smaller in a wheel."""

import struct
from itertools import pairwise
from pathlib import Path


def blank_locale_data(library: Path) -> None:
    """Zeroes the items in subfolders: collation, word breaks, and the names of places, currencies and units.

    They take 8 MB of a wheel. Saccade uses only normalisation and the characters' properties, and libxml2 the
    converters, all of which are at the top. ICU takes a blank item to be missing.
    """
    data = bytearray(library.read_bytes())
    header = data.index(b"CmnD") - 12  # the format's name lies that far into its header
    table = header + struct.unpack_from("=H", data, header)[0]
    (count,) = struct.unpack_from("=I", data, table)
    for (name, start), (_, end) in pairwise(struct.iter_unpack("=II", data[table + 4 : table + 4 + 8 * count])):
        if data.count(b"/", table + name, data.index(0, table + name)) > 1:  # as in icudt78l/coll/de.res
            data[table + start : table + end] = bytes(end - start)
    library.write_bytes(data)
