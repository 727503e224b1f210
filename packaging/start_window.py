import sys

from launcher import prepare

from baca_gui.ui.app import main

prepare()
sys.exit(main())
