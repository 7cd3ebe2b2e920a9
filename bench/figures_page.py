"""Puts what a benchmark printed into its section of docs/performance.md.

A section's text begins with its command. A table there is replaced by the printed one with the same first heading.
A row that ends in a `key` gets that figure of the JSON line, in the form of the number that it had.
"""

import json
import re

COMMAND = re.compile(r"^`\./dev bench ([^`]+)`.*$", re.MULTILINE)
TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)
UNLESS_UNIT = re.compile(r"^(?!kB |ms )[a-z]")
FIGURE = re.compile(r"\| -?[\d,]+(?:\.(?P<decimals>\d+))?(?P<percent>%?) \| `(?P<key>\w+)` \|$", re.MULTILINE)


def sections(page: str) -> list[str]:
    return re.split(r"^(?=#)", page, flags=re.MULTILINE)


def command_of(section: str) -> str | None:
    found = COMMAND.search(section)
    return found[1] if found else None


def cells_of(table: str) -> list[list[str]]:
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    return [
        [UNLESS_UNIT.sub(lambda first: first[0].upper(), cell) for cell in rows[0]],
        ["---"] * len(rows[0]),
        *rows[2:],
    ]


def refreshed(section: str, printed: str, machine: str) -> str:
    """Raises KeyError for a table or figure that was not printed, rather than leave an old one."""
    tables = {rows[0][0]: rows for rows in map(cells_of, TABLE.findall(printed))}
    figures = json.loads(printed.splitlines()[-1])

    def figure(old: re.Match[str]) -> str:
        form = f"z,.{len(old['decimals'] or '')}{old['percent'] or 'f'}"
        return f"| {figures[old['key']]:{form}} | `{old['key']}` |"

    def table(old: re.Match[str]) -> str:
        if FIGURE.search(old[0]):
            return FIGURE.sub(figure, old[0])
        return "".join(f"| {' | '.join(row)} |\n" for row in tables[cells_of(old[0])[0][0]])

    return COMMAND.sub(lambda old: f"`./dev bench {old[1]}`, on {machine}.", TABLE.sub(table, section))
