import random

import pytest

from baca_gui.text.batches import sample
from baca_gui.text.languages import LANGUAGES, detect_language

# Model-written.
MESSAGES = {
    "ar": "لم تصل البطاقة التي طلبتها من البنك في الأسبوع الماضي وأريد أن أعرف السبب",
    "ca": "La targeta que vaig demanar no ha arribat i vull parlar amb el banc per saber on és",
    "cs": "Karta, kterou jsem si objednal, ještě nepřišla a chci vědět, co se s ní stalo",
    "da": "Jeg har ikke fået mit kort, og jeg vil gerne vide, hvad der er sket med det",
    "de": "Ich habe meine Karte nicht bekommen und möchte wissen, wo sie ist",
    "el": "Η κάρτα μου δεν έχει φτάσει ακόμα",
    "en": "My card has not arrived",
    "eo": "Mi ne ricevis la karton kaj mi volas scii, kie ĝi estas",
    "es": "No he recibido la tarjeta y quiero saber qué pasa con el envío",
    "et": "Ma ei ole oma kaarti saanud ja tahan teada, kus see on",
    "eu": "Txartela ez da iritsi eta hau ere arazo bat da, baina bankua itxita dago",
    "fa": "كارت من هنوز از بانك نرسيده است و بايد با شعبه تماس بگيرم",
    "fi": "En ole vielä saanut korttia ja haluan tietää, missä se on",
    "fr": "Je n'ai pas reçu ma carte et je voudrais savoir où elle est",
    "ga": "Níl an cárta agam fós agus tá mé ag fanacht leis sa bhaile",
    "hi": "मेरा कार्ड अभी तक नहीं आया है और मुझे बैंक से बात करनी है",
    "hu": "Még nem kaptam meg a kártyát, és tudni szeretném, hogy hol van",
    "hy": "Իմ քարտը դեռ չի հասել",
    "id": "Kartu yang saya pesan belum sampai dan saya tidak bisa membayar",
    "it": "Non ho ricevuto la mia carta e vorrei sapere che cosa è successo",
    "ja": "カードがまだ届いていません",
    "lt": "Kortelė dar neatėjo ir noriu žinoti, kaip tai nutiko, bet bankas yra uždarytas",
    "ne": "मेरो कार्ड आएको छैन र यो एक ठूलो समस्या हो",
    "nl": "Ik heb mijn kaart niet ontvangen en wil weten waar die is",
    "no": "Jeg har ikke fått kortet, og jeg ønsker å vite hva som har skjedd",
    "pl": "Nie dostałem karty i chcę wiedzieć, co się z nią stało",
    "pt": "Eu não recebi o meu cartão e quero saber o que aconteceu com ele",
    "ro": "Nu am primit cardul și vreau să știu unde este",
    "ru": "Я не получил карту и хочу знать, что с ней случилось",
    "sr": "Картица није стигла и желим да знам шта се са њом десило",
    "st": "Ke batla ho tseba hore karete ya ka e hokae",
    "sv": "Jag har inte fått mitt kort och vill veta var det är",
    "ta": "என் அட்டை இன்னும் வரவில்லை",
    "th": "บัตรของฉันยังไม่มาถึง",
    "tr": "Kartım gelmedi ve bu sorun için bir çözüm istiyorum",
    "yi": "איך האָב ניט באַקומען די קאַרטל און איך וויל וויסן וווּ זי איז",
    "zh": "我的Visa卡还没有到",
}


@pytest.mark.parametrize("code", LANGUAGES)
def test_one_short_message_is_enough(code):
    assert detect_language([MESSAGES[code]]) == code


@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["", "\ud83d", "12345"],
        ["W1 W2 W3", "W4 W5 a"],
        ["카드가 아직 도착하지 않았습니다"],
        ["Я не отримав картку і хочу знати, що з нею сталося та як це виправити"],
        ["میرا کارڈ ابھی تک نہیں آیا ہے اور میں بینک سے بات کرنا چاہتا ہوں"],
        ["Tôi chưa nhận được thẻ và tôi muốn biết lý do của việc này"],
    ],
)
def test_no_stemmer_is_guessed(texts):
    assert detect_language(texts) == "none"


def test_a_few_foreign_documents_change_nothing():
    texts = [f"{MESSAGES['de']} {number}" for number in range(300)]
    assert detect_language([MESSAGES["en"], MESSAGES["zh"], *texts]) == "de"


def test_the_sample_ignores_row_order_and_copies():
    texts = [f"{number} with the same long ending as the others" for number in range(500)]
    shuffled = random.Random(0).sample(texts * 2, 1000)
    assert sample(texts, 50) == sample(shuffled, 50)
    assert len(sample(texts, 50)) == 50
