"""Write the students' copies in ``exercises/`` from the masters.

python -m tools.exercises [LESSON ...]
"""

import sys

import nbformat

from lessons_lib.classroom import copies, masters

if __name__ == "__main__":
    for master in (
        map(masters.find, sys.argv[1:]) if sys.argv[1:] else sorted(masters.MASTERS.glob("*.ipynb"))
    ):
        nbformat.write(
            copies.practice_copy(masters.read(master)), masters.MASTERS.parent / master.name
        )
