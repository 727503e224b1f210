"""Settings of the weighted rules."""

from dataclasses import dataclass

from baca_gui.settings.support import SupportRange, Thresholds
from baca_gui.settings.table import setting

AUTO = "auto"
Size = int | str
"""Rules a class: a number, or `AUTO`."""


@dataclass(frozen=True, kw_only=True)
class WeightedSettings:
    weighted_support: Thresholds = Thresholds(SupportRange(2, 2))
    rules_per_class: Size = setting(
        AUTO,
        "Rules per class",
        "How many rules to keep for each class, on average. Fewer are easier to read; 0 keeps them all. "
        '"auto" takes the fewest that are about as accurate as any.',
        low=0,
        high=100_000,
        or_number=True,
    )
    learn_columns: tuple[str, ...] = setting(
        (),
        "Learn from columns",
        "Other columns that mined rules may test, as in tier = gold or amount >= 500. New documents must "
        "then have them too.",
    )
