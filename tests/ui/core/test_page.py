import numpy as np
import pytest

from baca_gui.ui.core.page import Page
from tests.ui.driving import open_sample


def test_an_error_from_numpy_while_a_page_appears_does_not_end_the_process(window, qtbot):
    class Faulty(Page):
        needs_model = False

        def refresh(self):
            np.zeros(0).argmin()

    open_sample(window)
    qtbot.addWidget(page := Faulty(window.session))
    with pytest.raises(ValueError, match="empty sequence"):
        page.show()
