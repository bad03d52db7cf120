"""Made-up lists of entrants in the shapes that clubs and registration tools give, each with what it should read as."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

FOLDER = Path(__file__).parent / "entrants"
SHAPES = re.findall(r"^== (.*)\n((?:(?!== ).*\n)*)", (FOLDER / "shapes.txt").read_text("utf-8"), re.MULTILINE)


@dataclass
class Language:
    """The headings are of a whole name, a first and a last name, a rating, a club and a status."""

    encoding: str
    headings: str
    statuses: str  # of somebody who is coming, and of somebody who is not
    first: str
    last: str


LANGUAGES = {
    "en": Language("cp1252", "Player name|First Name|Surname|Club rating|Club|Order status", "Paid|Refunded",
        "Mara Teo Ines Zoë Sam Priya Nick Grace Will May Bo Renée",
        "Quill Brandt Okafor O'Neil Last Player Ho Brontë Day"),
    "de": Language("cp1252", "Teilnehmer|Vorname|Nachname|DWZ|Verein|Bestellstatus", "Bezahlt|Storniert",
        "Jürgen Jörg Käthe Uwe Anke Björn Maike Günter", "Weiß Müller Schröder Lang Bär Krüger Voß Adler"),
    "fr": Language("cp1252", "Nom et prénom|Prénom|Nom|Classement|Ville|Statut", "Validé|Remboursé",
        "Hélène François Irène Noël Loïc Agnès Benoît Léa Jérôme",
        "Lefèvre Côté Roux Bégué Ménard Lemaître Rivière Faure"),
    "es": Language("cp1252", "Nombre completo|Nombre|Apellidos|Elo|Ciudad|Estado", "Pagado|Cancelado",
        "José Begoña Iñigo Lucía Raúl Inés Pilar Ramón", "Muñoz Álvarez Peña Ruiz Ibáñez Gómez Díaz Soler"),
    "pt": Language("cp1252", "Nome completo|Nome|Sobrenome|Rating|Equipe|Situação", "Pago|Reembolsado",
        "João Inês Luís Conceição Rui Vânia Antônio Célia", "Gonçalves Simões Araújo Leão Brandão Sá Pinto Magalhães"),
    "da": Language("cp1252", "Navn|Fornavn|Efternavn|Rating|Klub|Status", "Betalt|Afmeldt",
        "Søren Åse Jørgen Mette Bjørn Lærke Ib Pia", "Kjær Møller Bæk Holm Østergård Sørensen Lund Krøyer"),
    "cs": Language("cp1250", "Jméno a příjmení|Jméno|Příjmení|Elo|Klub|Stav", "Zaplaceno|Zrušeno",
        "Jiří Zdeněk Věra Tomáš Šárka Ondřej Eva Luboš", "Dvořák Černý Němec Růžička Kovář Beneš Vlček Krejčí"),
    "pl": Language("cp1250", "Imię i nazwisko|Imię|Nazwisko|Ranking|Klub|Status", "Opłacone|Anulowane",
        "Łukasz Michał Bożena Paweł Ewa Jędrzej Grażyna Józef",
        "Wójcik Dąbrowski Zając Woźniak Król Kamiński Bąk Śliwa"),
    "hu": Language("cp1250", "Név|Keresztnév|Vezetéknév|Élő|Klub|Státusz", "Fizetve|Lemondva",
        "Gergő Enikő László Éva Ernő Tünde Bálint Ödön", "Szűcs Tóth Fehér Kőszegi Szőke Balázs Török Erdős"),
    "ru": Language("cp1251", "ФИО|Имя|Фамилия|Рейтинг|Город|Статус", "Оплачен|Отменён",
        "Иван Ольга Пётр Юлия Сергей Вера Илья Дарья", "Белых Кравченко Седых Шевчук Ткач Коваль Черных Гринько"),
    "el": Language("cp1253", "Ονοματεπώνυμο|Όνομα|Επώνυμο|ELO|Σύλλογος|Κατάσταση", "OK|Ακυρώθηκε",
        "Νίκος Ελένη Γιώργος Μαρία Άννα Κώστας Σοφία Πέτρος",
        "Παππά Νικολάου Γεωργίου Βασιλείου Οικονόμου Δήμου Ιωάννου"),
    "tr": Language("cp1254", "Adı Soyadı|Adı|Soyadı|Puan|Kulüp|Durum", "Ödendi|İptal",
        "Ayşe Çağrı Gül İsmail Barış Oğuz Özge Emre", "Yıldız Şahin Doğan Öztürk Aydın Çelik Kılıç Güneş"),
    "ja": Language("cp932", "お名前|||レーティング|所属|ステータス", "支払済|キャンセル",
        "山川 森田 佐藤 高橋 中村 小林 渡辺", "花 空 太郎 陽子 さくら 健一 美咲"),
    "zh": Language("gbk",
        "姓名|||等级分|单位|状态",
        "已支付|已取消", "王 李 张 刘 陈 杨 黄", "伟 秀英 芳 建国 静 小龙 丽"),
    "ko": Language("cp949",
        "이름|||레이팅|소속|상태",
        "완료|취소", "김 이 박 최 정 강 윤", "민준 서연 지우 도윤 하은 현우"),
}  # fmt: skip
TICKETS = [
    ("Buyer name", "Attendee name"),
    ("Purchaser", "Ticket holder"),
    ("Billing Name", "Participant"),
    ("Name", "Name of player"),
    ("Customer", "Guest name"),
    ("Käufer", "Name des Teilnehmers"),
    ("Nom de l'acheteur", "Nom du participant"),
    ("Parent/guardian name", "Child's full name"),
]
KINDS = ["whole", "halves", "alone", "bare", "statuses", "tickets", "unknown words", "unknown buyers"]


@dataclass
class Made:
    shape: str
    encoding: str
    data: bytes
    entrants: list


def made_up(seed, languages=LANGUAGES):
    chance = Random(seed)
    code, shape = chance.choice(list(languages)), chance.choice(KINDS)
    language = languages[code]
    whole, first, last, rating, club, status = language.headings.split("|")
    pairs = [(one, other) for one in language.first.split() for other in language.last.split()]
    people = chance.sample(pairs, chance.choice([3, 4, 6, 12, 30]))
    joint = "" if code in ("zh", "ko") else " "
    names = [joint.join(each) for each in people]
    ratings = chance.sample(range(900, 2300), len(names)) if chance.random() < 0.6 and shape != "alone" else None
    columns = [(whole, names)]
    is_coming = [True] * len(names)
    if shape == "halves" and first:
        columns = [(first, [one for one, _ in people]), (last, [other for _, other in people])]
    elif shape == "statuses":
        is_coming = [True, False, *(chance.random() < 0.8 for _ in names[2:])]
        columns.append((status, [language.statuses.split("|")[not each] for each in is_coming]))
    elif shape in ("tickets", "unknown buyers"):
        buyer, player = chance.choice([each for each in TICKETS if each[0].isascii() or language.encoding == "cp1252"])
        columns = [(buyer, [names[0], *names[:-1]]), (player, names)]
    if ratings:
        columns.append((rating, ratings))
    if shape != "alone":
        others = [
            ("E-mail", [f"p{number}@example.org" for number in range(len(names))]),
            ("Timestamp", [f"2026-03-{chance.randint(1, 28):02} 10:{chance.randint(10, 59)}" for _ in names]),
            ("Tel.", [f"+44 7700 900{chance.randint(100, 999)}" for _ in names]),
            ("#", range(1, len(names) + 1)),
        ]
        if shape.startswith("unknown"):
            columns.append(others.pop(0))
        elif shape != "bare":
            others += [(club, [chance.choice(["Leeds", "York North"]) for _ in names])]
            others += [("Order ID", chance.sample(range(1000, 2500), len(names)))]
        columns += chance.sample(others, chance.randrange(len(others)))
    chance.shuffle(columns)
    headings = [title for title, _ in columns]
    if shape.startswith("unknown"):
        headings = ["".join(chance.choices(["ka", "zu", "mi", "or", "pel"], k=3)).title() for _ in columns]
    elif language.encoding == "cp1252":
        headings = list(map(chance.choice([str, str, str.upper, str.lower]), headings))
    rows = list(zip(*(cells for _, cells in columns), strict=True))
    csv.writer(out := io.StringIO(), delimiter=chance.choice(",;\t")).writerows([headings] * (shape != "bare") + rows)
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", language.encoding, language.encoding])
    entrants = [
        each
        for each, comes in zip(zip(names, ratings or [None] * len(names), strict=True), is_coming, strict=True)
        if comes
    ]
    return Made(shape, encoding, out.getvalue().encode(encoding), entrants)
