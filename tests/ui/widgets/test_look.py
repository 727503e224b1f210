import pytest
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QMenu

from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import Button, Label, action
from baca_gui.ui.widgets.plot import Plot
from tests.ui.driving import answer, choose

TYPED = '<img src="x"> R&D'


def test_markup_and_ampersands_show_as_typed(desktop):
    label, button, menu = Label(TYPED, tip=TYPED), Button(TYPED), QMenu()
    assert label.sizeHint().width() >= label.fontMetrics().horizontalAdvance(TYPED)
    assert button.shortcut().isEmpty()
    assert action(menu, TYPED, print).text() == TYPED.replace("&", "&&")
    tip = QTextDocument()
    tip.setHtml(label.toolTip())
    assert tip.toPlainText() == TYPED
    answer(TYPED)
    assert dialogs.ask(None, "Title", TYPED, [TYPED, "Cancel"]) == TYPED


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_every_class_has_its_own_colour(desktop, mode):
    theme.apply(mode)
    assert theme.is_dark() == (mode == "dark")
    classes = [f"class {number}" for number in range(500)]
    theme.set_classes(classes)
    assert len({theme.class_colour(name).name() for name in classes}) == len(classes)


def test_the_class_picker_keeps_its_choice(desktop):
    picker, picked = ClassPicker("All"), []
    picker.picked.connect(picked.append)
    picker.set_classes(["b", "c"])
    choose(picker, "c")
    picker.set_classes(["a", "b", "c"])
    assert (picker.current(), picked) == ("c", ["c"])
    picker.set_classes(["a"])
    assert picker.current() is None


def test_a_plot_is_saved_as_png_and_svg(desktop, qtbot, tmp_path):
    plot = Plot("Curve", x=TYPED)
    qtbot.addWidget(plot)
    plot.plot([0, 1], [0, 1], pen="#ff0000")
    plot.show()
    answer(tmp_path / "curve v1.2", tmp_path / "curve.svg")
    plot.export()
    plot.export()
    assert QImage(str(tmp_path / "curve v1.2.png")).width() == 2 * plot.viewport().width()
    assert QSvgRenderer(str(tmp_path / "curve.svg")).isValid()
    assert "#ff0000" in (tmp_path / "curve.svg").read_text()


def test_a_legend_follows_the_theme(desktop, qtbot):
    plot = Plot("Lines")
    qtbot.addWidget(plot)
    legend = plot.add_legend()
    plot.plot([1, 2], name="Recall")
    theme.apply("dark")
    ((_, label),) = legend.items
    assert theme.colours().text.name() in label.item.toHtml()
