"""Telling a column of persons from one of categories, by its name and by its values."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from baca_gui.corpus.index import TextIndex
from baca_gui.text.kinds import WordKind

_PERSON = """author user customer client agent assignee owner sender requester reporter contact patient
    employee kunde kundin kunden autor absender bearbeiter sachbearbeiter mitarbeiter benutzer
    ansprechpartner auteur utilisateur expediteur demandeur cliente usuario agente remitente autore utente
    mittente klant afzender medewerker kund klient musteri клиент автор пользователь отправитель сотрудник
    مشتری کاربر نویسنده فرستنده کارشناس العميل 客户 用户 作者 顧客 担当者 고객"""
_NAME = """name firstname lastname fullname surname vorname nachname nom prenom nombre apellido apellidos nome
    cognome naam namn imie nazwisko имя фамилия фио نام الاسم 姓名 氏名 名前 이름"""
_OF_PEOPLE = re.compile(
    rf"(.* )?({'|'.join(_PERSON.split())}|by)( ?(name|id))?|((first|last|full|sur) )?"
    rf"({'|'.join(_NAME.split())})|from|to|assigned to|"
    r".*\b(e ?mail|phone|address|post ?code|zip|birth\w*|iban)\b.*"
)
_MAX_NAME_WORDS = 5  # By judgement.
_LANGUAGES_WITH_CAPITAL_NOUNS = ("de",)


def holds_persons(index: TextIndex, name: str, values: Sequence[str]) -> bool:
    """`values` are distinct. A single value says little, but a column is of one kind, so most decide."""
    # Only Latin accents go: in other scripts, such a mark is part of the letter.
    plain = re.sub("(?<=[a-z])[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.lower()))
    if _OF_PEOPLE.fullmatch(re.sub(r"[\W_]+", " ", unicodedata.normalize("NFC", plain)).strip()):
        return True
    naming = np.isin(index.kinds, (WordKind.NAME, WordKind.SIGNATURE, WordKind.HEADER))
    signing = np.bincount(index.form_terms[index.tokens[naming]], minlength=len(index.terms))
    signs = signing > index.document_frequency
    return 2 * sum(_is_name(value, index, signs) for value in values) >= max(1, len(values))


def _is_name(value: str, index: TextIndex, signs: np.ndarray) -> bool:
    """It signs or is greeted in the documents, or is several capitalised words that they do not use."""
    words = index.analyzer.typed_words(value)
    if not 0 < len(words) <= _MAX_NAME_WORDS or re.search(r"[\d&/]", value):
        return False
    terms = [index.term_id(word.term) for word in words]
    if all(term >= 0 and signs[term] for term in terms):
        return True
    # Not in lower case, as "van" and "de" are. A script without capitals passes.
    parts = [
        term for word, term in zip(words, terms, strict=True) if not value[word.start : word.end].islower()
    ]
    return len(parts) > 1 and not any(_is_ordinary(term, index, signs) for term in parts)


def _is_ordinary(term: int, index: TextIndex, signs: np.ndarray) -> bool:
    if term < 0 or signs[term] or not index.document_frequency[term]:
        return False
    return index.analyzer.language in _LANGUAGES_WITH_CAPITAL_NOUNS or not index.spelling(term).istitle()
