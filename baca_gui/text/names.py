"""Names in greetings, signatures and mail headers, found line by line once the shapes are known.

Only a name's place and capitals count, so any other name is found there as well.
"""

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.batches import Starts
from baca_gui.text.cues import (
    AFTER_BLANK_LINE,
    AFTER_DASH,
    AFTER_SIGNATURE_MARK,
    ALL_CAPITALS,
    COLON,
    COMMA,
    DIGIT,
    DOT,
    FILLER,
    GREETING,
    LINE,
    OTHER_FIELD,
    PERSON_FIELD,
    QUESTION,
    SIGN_OFF,
    STOP,
    SUBJECT_FIELD,
    TITLE,
    TITLE_AFTER,
    WROTE,
    Cues,
)
from baca_gui.text.kinds import Kinds, WordKind
from baca_gui.text.name_lines import (
    CLOSING,
    MAX_NAME_WORDS,
    count_caseless,
    count_small,
    field_value,
    is_address_line,
    is_attribution,
    mark,
    mark_contacts,
    mark_greeted,
    mark_if_name,
    mark_signed,
)

# Judgements of how long a signature gets: no measurement is on record for them.
MAX_SIGNATURE_LINES = 6
MAX_SIGNATURE_LINE_WORDS = 10
MAX_SIGNATURE_WORDS = 80
MIN_MESSAGE_WORDS = 4  # Before a signature that no sign-off announces.

_EMAIL, _PHONE, _NAME = WordKind.EMAIL.value, WordKind.PHONE.value, WordKind.NAME.value
_SIGNATURE, _HEADER = WordKind.SIGNATURE.value, WordKind.HEADER.value
_FIELD = PERSON_FIELD | OTHER_FIELD | SUBJECT_FIELD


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

            value = field_value(cues, start, end) if first & _FIELD or in_header else 0
            if value:
                beside = in_header or (
                    not final and cues[end] & _FIELD != 0 and field_value(cues, end, document_end) > 0
                )
                personal = first & PERSON_FIELD != 0 and (
                    has_email
                    or (size <= 8 and (beside or size <= 3 or not count_small(cues, kinds, value, end)))
                )
                technical = (
                    beside and not first & PERSON_FIELD and (first & OTHER_FIELD != 0 or value > start + 1)
                )
                in_header = first & SUBJECT_FIELD != 0 or personal or technical
                if in_header:
                    mark(kinds, start, value if first & SUBJECT_FIELD else end, _HEADER)
                    since_sign_off, marked = 0, False
                    continue
            if in_header and has_email and (cues[start - 1] & COMMA or not shapes & 1):  # It goes on.
                mark(kinds, start, end, _HEADER)
                continue
            in_header = False
            introduces = last & COLON != 0 and (seen & WROTE != 0 or has_email)
            if introduces and is_attribution(cues, kinds, start, end, has_email and seen & WROTE != 0):
                wrapped = later and size <= 5 and is_address_line(cues, kinds, above, start)
                mark(kinds, above if wrapped else start, end, _HEADER)
                since_sign_off, marked = 0, False
                continue

            if later and first & AFTER_SIGNATURE_MARK and start - opening >= MIN_MESSAGE_WORDS:
                marked = document_end - start <= min(MAX_SIGNATURE_WORDS, 4 * (start - opening))
                since_sign_off, sure_sign_off = 1, True
            if marked:
                mark(kinds, start, end, _SIGNATURE)
                continue
            if has_contact:
                mark_contacts(cues, kinds, start, end, later)
            if first & (GREETING | TITLE | FILLER) or (size <= 5 and seen & TITLE_AFTER):
                mark_greeted(cues, kinds, start, end, final)
            if seen & CLOSING and mark_signed(cues, kinds, start, end, later):
                since_sign_off, sure_sign_off = 1, True
                continue

            short = size <= MAX_SIGNATURE_LINE_WORDS or has_contact
            if short and (since_sign_off or has_contact or size <= MAX_NAME_WORDS) and not seen & QUESTION:
                small, caseless = (
                    count_small(cues, kinds, start, end),
                    count_caseless(cues, kinds, start, end),
                )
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
                            mark_if_name(cues, kinds, above, start)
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
                    mark(kinds, start, end, _SIGNATURE)
                    since_sign_off = (max(since_sign_off, 1) + 1) % (MAX_SIGNATURE_LINES + 1)
                    continue
                if name and last & COMMA and not final and above == opening and not first & GREETING:
                    mark(kinds, start, end, _NAME)  # A greeting that is only a name.
            # "Thanks for your help," or a sign-off in a language that has no list.
            closing = (first | last) & SIGN_OFF != 0 or (size <= MAX_NAME_WORDS and last & COMMA != 0)
            since_sign_off = 1 if closing and end - opening > MIN_MESSAGE_WORDS and not seen & GREETING else 0
            sure_sign_off = since_sign_off > 0 and last & SIGN_OFF != 0 and last & COMMA != 0
