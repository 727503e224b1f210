"""The expert's workbench."""

from baca_gui.ui.rules_page.page import RulesPage

__all__ = ["RulesPage"]
