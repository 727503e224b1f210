"""`python -m baca_gui` opens the window."""

import sys

from baca_gui.ui.app import main

if __name__ == "__main__":
    sys.exit(main())
