"""E-mail addresses, and numbers that can identify someone. None reaches beyond its line."""

from baca_gui.kernels import kernel
from baca_gui.text.cues import (
    ALL_CAPITALS,
    AT,
    CLOSE,
    DASH,
    DIGIT,
    DIGITS_SHIFT,
    DOT,
    GAP,
    JOINER,
    LINE,
    MASK,
    NUMBER_WORD,
    NUMERIC,
    OPEN,
    SLASH,
    SPACE,
    Cues,
)
from baca_gui.text.kinds import Kinds, WordKind

# Set by judgement, except where a source is named.
# Shorter numbers are years, amounts, models and error codes, which can tell a topic.
MIN_DIGITS = 5
MIN_GROUPED_DIGITS = 7  # A local phone number.
MIN_ANNOUNCED_DIGITS = 4  # As in "ending in 4321".
MAX_PHONE_DIGITS = 15  # The limit of international numbers (ITU-T E.164).


@kernel
def mark_shapes(cues: Cues, kinds: Kinds) -> None:
    count = len(cues)
    numbers_end = 0
    for word in range(count):
        cue = cues[word]
        if not cue & (AT | DIGIT):
            continue
        if cue & AT and not cue & GAP & ~(AT | JOINER | DOT | DASH):
            first, last, named = word, word + 1, not cues[word + 1] & NUMERIC
            while first and cues[first - 1] & GAP and not cues[first - 1] & GAP & ~(DOT | DASH | JOINER):
                first -= 1
            while cues[last] & GAP in (DOT, DASH):
                last += 1
                named |= not cues[last] & DIGIT
            if named:  # Not "react@18.2".
                kinds[first : last + 1] = WordKind.EMAIL.value
        if not cue & DIGIT or kinds[word] or word < numbers_end:
            continue

        first = last = word
        digits = longest = cue >> DIGITS_SHIFT
        numeric, gaps = cue & NUMERIC, 0
        while True:
            gap = cues[last] & GAP
            if not gap or gap & ~(SPACE | DOT | DASH | SLASH | OPEN | CLOSE) or (gap & DOT and gap & SPACE):
                break
            following = cues[last + 1]
            if not gap & SPACE:
                goes_on = following & DIGIT != 0
            elif not (cue & ALL_CAPITALS and cue >> DIGITS_SHIFT == 2):
                goes_on = cues[last] & following & NUMERIC != 0  # Not "B2 B6 B12 D3 K2 Q10".
            elif last == first:  # An IBAN, which may name its bank in letters.
                bank = following & (GAP | ALL_CAPITALS | DIGIT) == SPACE | ALL_CAPITALS
                goes_on = (cues[last + 2] if bank else following) & NUMERIC != 0
            else:
                goes_on = following & DIGIT != 0
            if not goes_on:
                break
            last += 1
            digits += following >> DIGITS_SHIFT
            longest = max(longest, following >> DIGITS_SHIFT)
            numeric &= following
            gaps |= gap
        numbers_end = last + 1
        announced = False
        for earlier in range(first - 1, max(first - 3, -1), -1):
            if cues[earlier] & LINE:
                break
            announced |= cues[earlier] & (NUMBER_WORD | (MASK if earlier == first - 1 else 0)) != 0
        in_threes = last - first == 2 and gaps in (DASH, SLASH, DOT) and 6 <= digits <= 8
        long_enough = longest >= MIN_DIGITS or digits >= MIN_GROUPED_DIGITS
        if not (long_enough or in_threes or (announced and digits >= MIN_ANNOUNCED_DIGITS)):
            continue
        if first and cues[first - 1] & GAP == DASH:  # As in "ORD-781098".
            first, numeric = first - 1, 0
        if not numeric:
            kind = WordKind.ID.value
        elif in_threes:
            kind = WordKind.DATE.value
        elif last > first and MIN_GROUPED_DIGITS <= digits <= MAX_PHONE_DIGITS:
            kind = WordKind.PHONE.value
        else:
            kind = WordKind.NUMBER.value
        kinds[first : last + 1] = kind
