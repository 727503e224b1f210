"""Names within one line, which is given as its first word and the one after its last."""

from baca_gui.kernels import kernel
from baca_gui.text.cues import (
    ALL_CAPITALS,
    CAPITAL,
    CASELESS,
    CLOSE,
    COLON,
    COMMA,
    DASH,
    DIGIT,
    DOT,
    FILLER,
    GAP,
    GREETING,
    LINE,
    OPEN,
    PARTICLE,
    QUESTION,
    SIGN_OFF,
    SMALL,
    SPACE,
    STOP,
    TIME_OF_DAY,
    TITLE,
    TITLE_AFTER,
    WEAK_SIGN_OFF,
    Cues,
)
from baca_gui.text.kinds import Kinds, WordKind

MAX_NAME_WORDS = 4  # By judgement.
CLOSING = SIGN_OFF | WEAK_SIGN_OFF

_EMAIL, _PHONE, _NAME, _SIGNATURE = (
    WordKind.EMAIL.value,
    WordKind.PHONE.value,
    WordKind.NAME.value,
    WordKind.SIGNATURE.value,
)
_PAUSE = COMMA | COLON | STOP | DOT | LINE


@kernel
def mark(kinds: Kinds, start: int, end: int, kind: int) -> None:
    for word in range(start, end):
        kinds[word] = kinds[word] or kind


@kernel
def count_small(cues: Cues, kinds: Kinds, start: int, end: int) -> int:
    """How many words start with a small letter, as no part of a name does."""
    count = 0
    for word in range(start, end):
        count += cues[word] & (SMALL | PARTICLE) == SMALL and not kinds[word]
    return count


@kernel
def count_caseless(cues: Cues, kinds: Kinds, start: int, end: int) -> int:
    count = 0
    for word in range(start, end):
        count += cues[word] & CASELESS != 0 and not kinds[word]
    return count


@kernel
def mark_if_name(cues: Cues, kinds: Kinds, start: int, end: int) -> None:
    unfinished = not cues[end - 1] & (DOT | STOP | QUESTION | COLON)
    capitals = not count_small(cues, kinds, start, end) and count_caseless(cues, kinds, start, end) <= 3
    if unfinished and capitals and end - start <= MAX_NAME_WORDS:
        mark(kinds, start, end, _SIGNATURE)


@kernel
def field_value(cues: Cues, start: int, end: int) -> int:
    """The word after "Reply-To:" or the like; 0 if the line does not start so."""
    word = start
    while cues[word] & GAP in (DASH, DOT) and word + 1 < min(end, start + 5):
        word += 1
    return word + 1 if cues[word] & COLON else 0


@kernel
def is_address_line(cues: Cues, kinds: Kinds, start: int, end: int) -> bool:
    has_email = False
    for word in range(start, end):
        has_email |= kinds[word] == _EMAIL
    return has_email and count_small(cues, kinds, start, end) <= 3


@kernel
def is_attribution(cues: Cues, kinds: Kinds, start: int, end: int, sure: bool) -> bool:
    """Whether a line that ends with a colon is no more than the introduction of a quoted message."""
    others = count_small(cues, kinds, start, end) + count_caseless(cues, kinds, start, end)
    detailed = False
    for word in range(start, end):
        detailed |= cues[word] & DIGIT != 0 or kinds[word] == _EMAIL
    return others <= (10 if sure else 4 if detailed else 1)


@kernel
def mark_contacts(cues: Cues, kinds: Kinds, start: int, end: int, later: bool) -> None:
    """The name in "Ann Lee <address>", "Ann Lee, address" and "address (Ann Lee)"."""
    for word in range(start, end):
        if kinds[word] != _EMAIL and kinds[word] != _PHONE:
            continue
        if word > start and not kinds[word - 1] and cues[word - 1] & (OPEN | COMMA | DASH):
            first = word
            while first > max(start, word - MAX_NAME_WORDS) and cues[first - 1] & (CAPITAL | PARTICLE):
                if first < word and cues[first - 1] & (_PAUSE | QUESTION) and cues[first - 1] & SPACE:
                    break
                first -= 1
            mark(kinds, start if later and word - start <= 3 else first, word, _NAME)
        if kinds[word] == _EMAIL and cues[word] & OPEN:
            for last in range(word + 1, min(end, word + 1 + MAX_NAME_WORDS)):
                if cues[last] & CLOSE:
                    if not count_small(cues, kinds, word + 1, last + 1):
                        mark(kinds, word + 1, last + 1, _NAME)
                    break


@kernel
def mark_greeted(cues: Cues, kinds: Kinds, start: int, end: int, final: bool) -> None:
    word, greeted, titled = start, False, False
    while word < end:
        cue = cues[word]
        if cue & GREETING or (cue & TIME_OF_DAY and word > start):
            greeted = True
        elif cue & TITLE:
            titled = True
        elif not cue & FILLER and not (greeted and cue & CASELESS and cue & SIGN_OFF):
            break
        word += 1
    if word == end:
        return
    # The words up to the next pause. The dot of an initial is none.
    last, capitals = word, word
    while last + 1 < end and (not cues[last] & _PAUSE or cues[last] & (DOT | ALL_CAPITALS) > ALL_CAPITALS):
        if cues[last] & (TITLE_AFTER | QUESTION):
            break
        last += 1
    while capitals <= last and cues[capitals] & (CAPITAL | PARTICLE | TITLE):
        if cues[capitals] & (ALL_CAPITALS | GAP) == ALL_CAPITALS | SPACE:  # "Hi I lost it"
            break
        capitals += 1
    size = last + 1 - word
    closed = cues[last] & (COMMA | COLON | STOP) != 0 or (last + 1 == end and not final)
    if cues[last] & TITLE_AFTER and size <= MAX_NAME_WORDS and (greeted or (closed and last + 1 == end)):
        mark(kinds, word, last + 1, _NAME)
    elif not greeted:
        if titled and last + 1 == end and not final and size <= 3 and not count_small(cues, kinds, word, end):
            mark(kinds, word, end, _NAME)
    elif cues[word - 1] & _PAUSE and not cues[word - 1] & TITLE:
        # After "Hello," the message itself may start.
        if capitals > last and size <= 3 and closed:
            mark(kinds, word, last + 1, _NAME)
    elif closed and size <= (MAX_NAME_WORDS if titled or capitals > last else 2):
        mark(kinds, word, last + 1, _NAME)
    elif capitals > word:
        mark(kinds, word, min(capitals, word + 3), _NAME)
    elif titled:
        mark(kinds, word, word + 1, _NAME)


@kernel
def mark_signed(cues: Cues, kinds: Kinds, start: int, end: int, later: bool) -> bool:
    """Whether the line is a sign-off, or ends with one and a name."""
    word, closing = start, 0
    while word < end and cues[word] & (CLOSING | FILLER):
        closing |= cues[word] & CLOSING
        word += 1
    if closing and later:
        set_off = word > start and cues[word - 1] & (COMMA | DASH) != 0
        # With no capitals to go by, two words are taken for a name.
        unsure = count_small(cues, kinds, word, end) + count_caseless(cues, kinds, word, end)
        name = end - word <= 2 and (set_off or (closing & SIGN_OFF != 0 and not cues[end - 1] & SMALL))
        if word == end or (name and unsure and not cues[end - 1] & (QUESTION | DOT)):
            mark(kinds, start, end, _SIGNATURE)
            return True
    last = end
    while last > start and kinds[last - 1]:
        last -= 1
    if last < end and last > start and cues[last - 1] & SIGN_OFF:
        return True
    first = last
    while first > max(start + 1, last - MAX_NAME_WORDS) and not cues[first - 1] & CLOSING:
        first -= 1
    if first == start or not cues[first - 1] & CLOSING or cues[end - 1] & QUESTION:
        return False
    before, opener = cues[first - 1], first - 1
    while opener > start and cues[opener - 1] & FILLER and not cues[opener - 1] & _PAUSE:
        opener -= 1
    own_sentence = opener > start and cues[opener - 1] & (DOT | STOP | QUESTION) != 0
    if (
        own_sentence
        and before & SIGN_OFF
        and before & COMMA
        and last - first <= 2
        and not cues[end - 1] & (DOT | STOP)
    ):
        mark(kinds, first, last, _NAME)
        return True
    while first < last and cues[first] & (FILLER | SMALL) == FILLER | SMALL:
        first += 1
    set_off = cues[first - 1] & (COMMA | DASH) != 0
    if first == last or not (set_off or before & SIGN_OFF) or count_small(cues, kinds, first, last):
        return False
    if count_caseless(cues, kinds, first, last) > 2 * set_off or not cues[last - 1] & (CAPITAL | CASELESS):
        return False
    mark(kinds, first, last, _NAME)
    return True
