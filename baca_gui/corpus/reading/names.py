"""What a column's name says about it, in the languages that exports commonly come in."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache

from baca_gui.corpus.labels import spelling_key


class Role(Enum):
    """Each role with the words that name it."""

    TEXT = """text texts texte texto testo tekst teksti metin текст متن نص 文本 テキスト 텍스트 पाठ
        κείμενο ข้อความ"""
    BODY = """body message messages msg content contents description review comment comments narrative
        tweet post article document doc sentence utterance question query feedback complaint abstract
        story news verbatim transcript details request contenu corps commentaire avis demande nachricht
        inhalt beschreibung kommentar anfrage mensaje contenido descripción comentario cuerpo mensagem
        conteúdo descrição messaggio contenuto descrizione commento bericht inhoud omschrijving
        meddelande beskrivning treść wiadomość opis mesaj içerik açıklama yorum сообщение описание отзыв
        комментарий پیام محتوا شرح توضیحات خبر نظر رسالة محتوى 内容 正文 评论 描述 本文 내용 본문 संदेश"""
    TITLE = """subject title headline summary heading objet sujet titre betreff titel überschrift asunto
        título assunto oggetto titolo onderwerp ämne rubrik temat tytuł başlık konu заголовок тема عنوان
        تیتر 标题 件名 タイトル 제목 शीर्षक"""
    LABEL = """label labels class classes target gold étiquette libellé classe klasse etikett etiqueta
        clase rótulo etichetta etykieta klasa etiket sınıf метка класс برچسب کلاس 标签 ラベル 라벨 레이블
        लेबल"""
    CATEGORY = """category categories queue topic topics tag tags intent sentiment classification theme
        catégorie thème rubrique kategorie kategorien thema warteschlange categoría categorías tema cola
        fila categorie kategori kategoria категория рубрика دسته موضوع فئة تصنيف الفئة التصنيف 类别 分类
        類別 カテゴリ カテゴリー 分類 분류 카테고리 श्रेणी κατηγορία หมวดหมู่"""
    GROUPING = """department team group section type genre product reason y service motif abteilung
        gruppe typ departamento grupo tipo reparto afdeling отдел тип گروه سرویس بخش نوع قسم 类型"""
    # Often repeated like a label, but seldom what a classifier is wanted for.
    CONTEXT = """channel source status state priority language lang country region city author user
        username customer client name agent assignee owner from to sender email split canal statut
        priorité langue pays nom kanal quelle priorität sprache land kunde autor estado prioridad idioma
        país cliente nombre nome канал статус автор имя کانال منبع وضعیت نویسنده نام 来源 作者
        authors journal publisher affiliation affiliations currency annotator reviewer"""
    BOOKKEEPING = """id ids uuid guid key index no nr num number ref reference date time timestamp
        datetime created updated year month day url link file filename path count length score phone
        datum fecha numéro nummer дата номер تاریخ شناسه ردیف شماره 日期 编号 日付
        copyright licence license doi issn isbn pmid"""
    PREDICTION = """predicted prediction predictions pred margin confidence"""


# What the parts of a data set are called.
SPLITS = frozenset({"train", "training", "test", "testing", "dev", "val", "valid", "validation"})


def _words(name: str) -> list[str]:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    letters = unicodedata.normalize("NFD", spelling_key(name))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[\s_\-./:()\[\]#*?\d]+", " ", plain).split()


_ROLES = {word: role for role in Role for word in _words(role.value)}
# In a longer name the first of these decides: "Message ID" is an id, and "Customer message" a message.
_PRECEDENCE = (
    Role.PREDICTION,
    Role.BOOKKEEPING,
    Role.LABEL,
    Role.CATEGORY,
    Role.GROUPING,
    Role.TITLE,
    Role.TEXT,
    Role.BODY,
    Role.CONTEXT,
)
_MAX_NAME_LENGTH = 40


@lru_cache(maxsize=1024)
def _meaning(name: str) -> tuple[Role | None, bool]:
    words = _words(name)
    roles = {_ROLES.get(word) for word in words} if len(words) <= 4 else set()
    if roles & {Role.LABEL, Role.CATEGORY} and {"id", "ids", "index", "no", "number"}.intersection(words):
        return Role.GROUPING, False
    role = next((role for role in _PRECEDENCE if role in roles), None)
    return role, role is not None and len(words) == 1


def role_of(name: str) -> Role | None:
    return _meaning(name)[0] if len(name) <= _MAX_NAME_LENGTH else None


def is_usual_name(name: str) -> bool:
    """Whether the whole name is a known word: "Label", but not "old label"."""
    return len(name) <= _MAX_NAME_LENGTH and _meaning(name)[1]


def unnamed(position: int) -> str:
    return f"column {position + 1}"


def is_unnamed(name: str) -> bool:
    return re.fullmatch(r"column \d+", name) is not None
