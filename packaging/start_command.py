import sys

from launcher import prepare

from baca_gui.cli import main

prepare()
sys.exit(main())
