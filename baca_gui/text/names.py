"""Names in greetings, signatures and mail headers, found line by line once the shapes are known.

Only a name's place and capitals count, so any other name is found there as well. A line is given as its
first word and the one after its last.
"""

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.batches import Starts
from baca_gui.text.cues import (
    AFTER_BLANK_LINE,
    AFTER_DASH,
    AFTER_SIGNATURE_MARK,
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
    OTHER_FIELD,
    PARTICLE,
    PERSON_FIELD,
    QUESTION,
    SIGN_OFF,
    SMALL,
    SPACE,
    STOP,
    SUBJECT_FIELD,
    TIME_OF_DAY,
    TITLE,
    TITLE_AFTER,
    WEAK_SIGN_OFF,
    WROTE,
    Cues,
)
from baca_gui.text.kinds import Kind, Kinds

MAX_NAME_WORDS = 4
MAX_SIGNATURE_LINES = 6
MAX_SIGNATURE_LINE_WORDS = 10
MAX_SIGNATURE_WORDS = 80
MIN_MESSAGE_WORDS = 4  # Before a signature that no sign-off announces.

_EMAIL, _PHONE, _NAME = Kind.EMAIL.value, Kind.PHONE.value, Kind.NAME.value
_SIGNATURE, _HEADER = Kind.SIGNATURE.value, Kind.HEADER.value
_FIELD = PERSON_FIELD | OTHER_FIELD | SUBJECT_FIELD
_CLOSING = SIGN_OFF | WEAK_SIGN_OFF
_PAUSE = COMMA | COLON | STOP | DOT | LINE


@kernel
def mark_names(cues: Cues, document_ends: Starts, kinds: Kinds) -> None:
    end = 0
    for document_end in document_ends:
        opening = previous = end
        in_header = False
        since_sign_off = 0  # Lines, counted from 1; 0 outside a signature.
        sure_sign_off = marked = False
        while end < document_end:
            start, seen, shapes = end, 0, 0
            while not seen & LINE:
                seen |= cues[unsigned(end)]
                shapes |= 1 << kinds[unsigned(end)]
                end += 1
            first, last, size = cues[start], cues[end - 1], end - start
            above, previous = previous, start
            has_email, has_contact = shapes & 1 << _EMAIL != 0, shapes & (1 << _EMAIL | 1 << _PHONE) != 0
            final, later = end == document_end, start > opening

            value = _field_value(cues, start, end) if first & _FIELD or in_header else 0
            if value:
                beside = in_header or (
                    not final and cues[end] & _FIELD != 0 and _field_value(cues, end, document_end) > 0
                )
                personal = first & PERSON_FIELD != 0 and (
                    has_email or (size <= 8 and (beside or size <= 3 or not _small(cues, kinds, value, end)))
                )
                technical = (
                    beside and not first & PERSON_FIELD and (first & OTHER_FIELD != 0 or value > start + 1)
                )
                in_header = first & SUBJECT_FIELD != 0 or personal or technical
                if in_header:
                    _mark(kinds, start, value if first & SUBJECT_FIELD else end, _HEADER)
                    since_sign_off, marked = 0, False
                    continue
            if in_header and has_email and (cues[start - 1] & COMMA or not shapes & 1):  # It goes on.
                _mark(kinds, start, end, _HEADER)
                continue
            in_header = False
            introduces = last & COLON != 0 and (seen & WROTE != 0 or has_email)
            if introduces and _is_attribution(cues, kinds, start, end, has_email and seen & WROTE != 0):
                wrapped = later and size <= 5 and _is_address_line(cues, kinds, above, start)
                _mark(kinds, above if wrapped else start, end, _HEADER)
                since_sign_off, marked = 0, False
                continue

            if later and first & AFTER_SIGNATURE_MARK and start - opening >= MIN_MESSAGE_WORDS:
                marked = document_end - start <= min(MAX_SIGNATURE_WORDS, 4 * (start - opening))
                since_sign_off, sure_sign_off = 1, True
            if marked:
                _mark(kinds, start, end, _SIGNATURE)
                continue
            if has_contact:
                _mark_contacts(cues, kinds, start, end, later)
            if first & (GREETING | TITLE | FILLER) or (size <= 5 and seen & TITLE_AFTER):
                _mark_greeted(cues, kinds, start, end, final)
            if seen & _CLOSING and _mark_signed(cues, kinds, start, end, later):
                since_sign_off, sure_sign_off = 1, True
                continue

            short = size <= MAX_SIGNATURE_LINE_WORDS or has_contact
            if short and (since_sign_off or has_contact or size <= MAX_NAME_WORDS) and not seen & QUESTION:
                small, caseless = _small(cues, kinds, start, end), _caseless(cues, kinds, start, end)
                name = size <= MAX_NAME_WORDS and not small and not caseless and not seen & (DIGIT | COLON)
                if since_sign_off == 1 and not sure_sign_off:
                    signature = name or (final and size == 1 and not last & (DOT | STOP))
                elif since_sign_off == 1:
                    signature = size <= 2 or (caseless <= MAX_NAME_WORDS and small <= size // 3)
                else:
                    signature = since_sign_off > 0 and caseless <= 3 and 2 * small < size and not seen & STOP
                if not signature and start - opening >= MIN_MESSAGE_WORDS:
                    if has_contact:
                        signature = small + caseless <= 2 and 2 * (small + caseless) < size
                        if signature and above - opening >= MIN_MESSAGE_WORDS:
                            _mark_if_name(cues, kinds, above, start)
                    elif name and not last & ALL_CAPITALS and not seen & STOP:
                        # A name alone, at the end or above "Sent from my phone" or an earlier message.
                        closes = final or cues[end] & (OTHER_FIELD | AFTER_SIGNATURE_MARK) != 0
                        after_message = first & AFTER_BLANK_LINE or cues[start - 1] & (DOT | STOP | QUESTION)
                        if size > 1 and after_message and document_end - end <= MAX_SIGNATURE_WORDS // 2:
                            closes = True
                        in_list = first & cues[above] & AFTER_DASH
                        apart = 1 < size < 4 or first & (AFTER_DASH | AFTER_BLANK_LINE) != 0
                        signature = closes and apart and not in_list
                if signature:
                    _mark(kinds, start, end, _SIGNATURE)
                    since_sign_off = (max(since_sign_off, 1) + 1) % (MAX_SIGNATURE_LINES + 1)
                    continue
                if name and last & COMMA and not final and above == opening and not first & GREETING:
                    _mark(kinds, start, end, _NAME)  # A greeting that is only a name.
            # "Thanks for your help," or a sign-off in a language that has no list.
            closing = (first | last) & SIGN_OFF != 0 or (size <= MAX_NAME_WORDS and last & COMMA != 0)
            since_sign_off = 1 if closing and end - opening > MIN_MESSAGE_WORDS and not seen & GREETING else 0
            sure_sign_off = since_sign_off > 0 and last & SIGN_OFF != 0 and last & COMMA != 0


@kernel
def _mark(kinds: Kinds, start: int, end: int, kind: int) -> None:
    for word in range(start, end):
        kinds[word] = kinds[word] or kind


@kernel
def _small(cues: Cues, kinds: Kinds, start: int, end: int) -> int:
    """How many words start with a small letter, as no part of a name does."""
    count = 0
    for word in range(start, end):
        count += cues[word] & (SMALL | PARTICLE) == SMALL and not kinds[word]
    return count


@kernel
def _caseless(cues: Cues, kinds: Kinds, start: int, end: int) -> int:
    count = 0
    for word in range(start, end):
        count += cues[word] & CASELESS != 0 and not kinds[word]
    return count


@kernel
def _mark_if_name(cues: Cues, kinds: Kinds, start: int, end: int) -> None:
    unfinished = not cues[end - 1] & (DOT | STOP | QUESTION | COLON)
    capitals = not _small(cues, kinds, start, end) and _caseless(cues, kinds, start, end) <= 3
    if unfinished and capitals and end - start <= MAX_NAME_WORDS:
        _mark(kinds, start, end, _SIGNATURE)


@kernel
def _field_value(cues: Cues, start: int, end: int) -> int:
    """The word after "Reply-To:" or the like; 0 if the line does not start so."""
    word = start
    while cues[word] & GAP in (DASH, DOT) and word + 1 < min(end, start + 5):
        word += 1
    return word + 1 if cues[word] & COLON else 0


@kernel
def _is_address_line(cues: Cues, kinds: Kinds, start: int, end: int) -> bool:
    has_email = False
    for word in range(start, end):
        has_email |= kinds[word] == _EMAIL
    return has_email and _small(cues, kinds, start, end) <= 3


@kernel
def _is_attribution(cues: Cues, kinds: Kinds, start: int, end: int, sure: bool) -> bool:
    """Whether a line that ends with a colon is no more than the introduction of a quoted message."""
    others = _small(cues, kinds, start, end) + _caseless(cues, kinds, start, end)
    detailed = False
    for word in range(start, end):
        detailed |= cues[word] & DIGIT != 0 or kinds[word] == _EMAIL
    return others <= (10 if sure else 4 if detailed else 1)


@kernel
def _mark_contacts(cues: Cues, kinds: Kinds, start: int, end: int, later: bool) -> None:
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
            _mark(kinds, start if later and word - start <= 3 else first, word, _NAME)
        if kinds[word] == _EMAIL and cues[word] & OPEN:
            for last in range(word + 1, min(end, word + 1 + MAX_NAME_WORDS)):
                if cues[last] & CLOSE:
                    if not _small(cues, kinds, word + 1, last + 1):
                        _mark(kinds, word + 1, last + 1, _NAME)
                    break


@kernel
def _mark_greeted(cues: Cues, kinds: Kinds, start: int, end: int, final: bool) -> None:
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
        _mark(kinds, word, last + 1, _NAME)
    elif not greeted:
        if titled and last + 1 == end and not final and size <= 3 and not _small(cues, kinds, word, end):
            _mark(kinds, word, end, _NAME)
    elif cues[word - 1] & _PAUSE and not cues[word - 1] & TITLE:
        # After "Hello," the message itself may start.
        if capitals > last and size <= 3 and closed:
            _mark(kinds, word, last + 1, _NAME)
    elif closed and size <= (MAX_NAME_WORDS if titled or capitals > last else 2):
        _mark(kinds, word, last + 1, _NAME)
    elif capitals > word:
        _mark(kinds, word, min(capitals, word + 3), _NAME)
    elif titled:
        _mark(kinds, word, word + 1, _NAME)


@kernel
def _mark_signed(cues: Cues, kinds: Kinds, start: int, end: int, later: bool) -> bool:
    """Whether the line is a sign-off, or ends with one and a name."""
    word, closing = start, 0
    while word < end and cues[word] & (_CLOSING | FILLER):
        closing |= cues[word] & _CLOSING
        word += 1
    if closing and later:
        set_off = word > start and cues[word - 1] & (COMMA | DASH) != 0
        # With no capitals to go by, two words are taken for a name.
        unsure = _small(cues, kinds, word, end) + _caseless(cues, kinds, word, end)
        name = end - word <= 2 and (set_off or (closing & SIGN_OFF != 0 and not cues[end - 1] & SMALL))
        if word == end or (name and unsure and not cues[end - 1] & (QUESTION | DOT)):
            _mark(kinds, start, end, _SIGNATURE)
            return True
    last = end
    while last > start and kinds[last - 1]:
        last -= 1
    if last < end and last > start and cues[last - 1] & SIGN_OFF:
        return True
    first = last
    while first > max(start + 1, last - MAX_NAME_WORDS) and not cues[first - 1] & _CLOSING:
        first -= 1
    if first == start or not cues[first - 1] & _CLOSING or cues[end - 1] & QUESTION:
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
        _mark(kinds, first, last, _NAME)
        return True
    while first < last and cues[first] & (FILLER | SMALL) == FILLER | SMALL:
        first += 1
    set_off = cues[first - 1] & (COMMA | DASH) != 0
    if first == last or not (set_off or before & SIGN_OFF) or _small(cues, kinds, first, last):
        return False
    if _caseless(cues, kinds, first, last) > 2 * set_off or not cues[last - 1] & (CAPITAL | CASELESS):
        return False
    _mark(kinds, first, last, _NAME)
    return True
