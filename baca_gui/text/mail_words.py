"""The words by which greetings, sign-offs and mail headers are known. All languages apply to every text."""

GREETINGS = """hi hello hey hiya dear greetings howdy attn hallo moin servus liebe lieber geehrte geehrter
bonjour bonsoir salut coucou cher chère chers hola estimado estimada estimados querido querida apreciado
apreciada merhaba merhabalar selam selamlar sayın sevgili değerli günaydın ciao salve gentile egregio
buongiorno buonasera olá oi prezado prezada caro cara beste geachte hoi hej hei cześć witam szanowny szanowna
здравствуйте привет уважаемый уважаемая سلام باسلام درود جناب سرکار مرحبا عزيزي عزيزتي أهلا नमस्ते प्रिय"""
# A greeting only after another word: "Good morning", but not "Morning Star".
TIMES_OF_DAY = """morning afternoon evening day tag morgen abend días tardes noches günler akşamlar dia tarde
день بخیر"""
TITLES = """mr mrs ms miss mx dr prof sir madam herr frau m mme mlle monsieur madame sr sra srta señor señora
don doña sig dott bay bayan آقای آقا خانم دکتر مهندس استاد السيد السيدة"""
TITLES_AFTER = "bey hanım hocam جان عزیز گرامی محترم"
PARTICLES = "van von der den de del della di da dos du la le al el bin ibn y and und et ve"

SIGN_OFFS = """regards rgds sincerely faithfully cordially respectfully cheers thanks thank thx thanx wishes
grüße grüßen gruß mfg lg vg danke dank hochachtungsvoll cordialement cdlt salutations amicalement amitiés
merci saludos saludo atentamente atte cordialmente gracias abrazo saygılarımla saygılar saygılarımızla
sevgiler sevgilerimle selamlar teşekkürler teşekkür çalışmalar saluti grazie atenciosamente cumprimentos
obrigado obrigada abraços groet groeten mvh hälsningar hilsen pozdrawiam уважением спасибо تشکر باتشکر سپاس
باسپاس احترام ممنون ممنونم متشکرم سپاسگزارم ارادتمند تحياتي شكرا धन्यवाद सादर"""
# A sign-off only on a line of its own, or before a comma: not "Best Buy".
WEAK_SIGN_OFFS = "best yours truly warmly love br care signed vous beste"
FILLERS = """good kind kindest warm warmest many with all the very much so you again in advance and take my
mit freundlichen freundliche freundlichem viele vielen liebe herzliche herzlichen besten schöne im voraus sehr
guten bien à sincères meilleures beaucoup d'avance un cordial cordiales muchas muy buenos buenas buen iyi çok
ederim cordiali distinti bom boa met vriendelijke med vänliga с добрый با و فراوان تقدیم خیلی وقت روز صبح عرض
ادب خدمت مع جزيلا"""

# These hold a person's name or address.
PERSON_FIELDS = """from to cc bcc sender reply originator name surname von an absender vorname nachname de à
pour expéditeur destinataire nom prénom para remitente nombre apellido cco kimden kime gönderen alıcı bilgi
isim ad adı soyad da van aan от кому از به فرستنده گیرنده رونوشت نام من إلى"""
# These count only beside another header.
OTHER_FIELDS = """date sent received references organization organisation lines distribution newsgroups path
expires importance approved nntp x gesendet datum envoyé enviado fecha tarih gönderildi inviato verzonden
отправлено تاریخ ارسال"""
SUBJECT_FIELDS = (
    "subject keywords summary betreff objet sujet asunto konu oggetto assunto onderwerp тема موضوع"
)
WROTE = "wrote writes schrieb écrit escribió escreveu scritto schreef skrev napisał написал yazdı نوشت كتب"
# Before the last four digits of a card, and the like.
NUMBER_WORDS = """card account acct ending ends pin ext extension number phone tel xxxx karte konto endet nr
nummer carte compte numéro terminant tarjeta cuenta número termina terminada kart kartım hesap numarası
کارت حساب شماره داخلی"""
CURRENCIES = """usd eur gbp chf jpy cny inr cad aud dollar dollars euro euros pounds cent cents pence yen
rupees kr zł lira рублей руб ریال تومان دلار یورو 元 美元 円"""
MONTHS = """january february march april may june july august september october november december jan feb mar
apr jun jul aug sep sept oct nov dec januar februar märz mai juni juli oktober dezember janvier février mars
avril juin juillet août septembre octobre novembre décembre enero febrero marzo abril mayo junio julio agosto
septiembre octubre noviembre diciembre فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند"""
