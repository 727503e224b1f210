"""The TFP-trees of any class, drawn as in an FP-tree figure."""

from baca_gui.ui.tree_page.page import TreePage

__all__ = ["TreePage"]
