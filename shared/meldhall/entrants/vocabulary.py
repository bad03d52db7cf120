"""Words that headings and statuses use. No such list is complete, so a column is judged by its contents too.

They are matched without case or accents. A hyphen joins the words of a phrase, which may also be written as one.
"""

NAME = """name names nom noms nombre nombres nome nomes naam namen navn namn nimi nimet nafn nume
    numele nev neve ime jmeno meno nama isim ismi ad adi emri ainm enw jina pangalan izena vards
    vardas ten имя ім'я име аты όνομα שם اسم الاسم نام नाम নাম பெயர் పేరు ಹೆಸರು പേര് नाव નામ ਨਾਮ
    ชื่อ სახელი անուն 名前 なまえ 名字 이름"""
FULL = """full-name complete-name whole-name real-name legal-name nom-complet nombre-completo
    nome-completo nominativo vollstandiger-name volledige-naam fulde-navn fullt-navn
    fullstandigt-namn koko-nimi teljes-nev cele-jmeno nume-complet nama-lengkap ho-ten ho-va-ten фио
    ф-и-о піб полное-имя ονοματεπώνυμο שם-מלא الاسم-الكامل पूरा-नाम 氏名 姓名 성명 성함"""
FIRST = """first first-name first-names given given-name given-names forename forenames
    christian-name fname vorname vornamen rufname prenom prenoms voornaam roepnaam fornavn fornamn
    etunimi eesnimi imie imiona krestni-jmeno krstne-meno keresztnev utonev prenume primeiro-nome
    nome-proprio primer-nombre nama-depan שם-פרטי الاسم-الأول 名"""
LAST = """last last-name last-names surname surnames family-name lname nachname familienname zuname
    nom-de-famille apellido apellidos cognome cognom cognoms achternaam familienaam efternavn etternavn
    efternamn sukunimi perekonnanimi perenimi nazwisko prijmeni priezvisko vezeteknev csaladnev prezime
    priimek sobrenome apelido ultimo-nome soyad soyadi soyisim pavarde uzvards mbiemri nume-de-familie
    nama-belakang cyfenw sloinne ho фамилия прізвище презиме επώνυμο επίθετο שם-משפחה اسم-العائلة اللقب
    उपनाम นามสกุล 姓 苗字 성"""
ENGLISH = "name names first last surname player players entrant participant attendee"
ORDER = "order ticket booking badge commande billet bestellung pedido ordine bestelling заказ"
FAMILY_FIRST = "姓 苗字 성 ho"  # headings of languages that put it before the given name
INFIX = "tussenvoegsel tussenvoegsels tussenv voorvoegsel voorvoegsels tv infix namenszusatz particule"
MIDDLE = "middle middle-name middle-initial initials voorletters mellemnavn mellomnavn patronymic отчество по-батькові"
ALIAS = "nickname nick alias username user-name handle display-name screen-name pseudo spitzname apodo gamertag"
PLAYER = """candidate candidates applicant applicants
    player players entrant entrants participant participants competitor competitors attendee
    attendees guest guests member members registrant registrants contestant contestants student students
    person people who delegate delegates ticket-holder holder child spieler spielerin spielerinnen
    teilnehmer teilnehmerin teilnehmerinnen teilnehmende mitglied mitglieder gast gaste wer joueur joueurs
    joueuse inscrit inscrits adherent adherents membre membres jugador jugadores jugadora participante
    participantes asistente asistentes inscrito inscritos jogador jogadores giocatore giocatori partecipante
    partecipanti iscritto iscritti speler spelers deelnemer deelnemers leden spelare deltagare spiller
    spillere deltager deltagere deltaker deltakere pelaaja pelaajat osallistuja osallistujat mangija osaleja
    osalejad gracz gracze gracza zawodnik zawodnicy zawodnika uczestnik uczestnicy uczestnika hrac hraci
    hrace ucastnik ucastnici ucastnika jatekos jatekosok resztvevo resztvevok jucator jucatori participanti
    igrac igraci oyuncu oyuncular katilimci katilimcilar peserta pemain dalyvis dalyviai lojtari игрок
    игроки игрока участник участники участника гравець гравці учасник учасники учасника играч παίκτης
    παίκτες συμμετέχων συμμετέχοντες שחקן משתתף משתתפים اللاعب المشارك खिलाड़ी प्रतिभागी
    参加者 選手 出場者 プレイヤー 选手 参赛者 报名人 参与者 玩家 參賽者 참가자 참가자명 선수"""
# Somebody who is named in a row and may not be the one to play.
BUYER = """buyer purchaser payer customer billing booker booked ordered purchased registered-by orderer
    cardholder parent guardian emergency kin partner spouse father mother husband captain coach referrer
    referred invited submitted organiser organizer host opponent contact kaufer kauferin besteller
    bestellerin kunde rechnung payeur acheteur client comprador pagador cliente acquirente koper betaler
    klant kopare bestallare kjoper tilaaja ostaja kupujacy kupujacego zamawiajacy zamawiajacego platnik
    objednatel kupujici vasarlo alici покупатель покупателя плательщик заказчик 購入者
    申込者 保護者 购买人 구매자"""
RATING = "rating ratings elo rtg wertung classement"
RATING_IF_NUMBERS = """dwz twz nwz fide uscf ecf glicko mmr wertungszahl spielstarke рейтинг эло
    reiting reitingas reitings rejting ratingtal vahvuusluku ertekszam βαθμολογία דירוג التصنيف
    रेटिंग レーティング レート 等级分 레이팅"""
RATING_IF_HIGH = "ranking rank grade grading strength clasificacion classificacao punteggio sterkte puan 积分"
STATUS = """status statut statuses estado stato situacao situacion etat stav stan statusz allapot
    durum durumu tila staatus статус состояние стан κατάσταση סטטוס الحالة ステータス 状態 状况 状态 狀態 상태"""
COMING = """rsvp attending attend coming going playing attendance participating joining teilnahme zusage dabei
    kommst kommt presence venez viens asistencia asistiras vienes presenca presenza aanwezig kommer osallistutko
    obecnosc ucast придете участие 出欠"""
OTHER = """id no nr num number numero nummer numer cislo s-no sl-no sr-no serial lp pos position place seed
    table board bib code ref reference licence license membership email e-mail mail courriel correo phone
    mobile tel telephone telefon telefono telefone telefoon handy cell whatsapp date time timestamp datum
    data fecha created born birth dob year age alter edad jahrgang jahr gender sex title club team verein
    equipe equipo klub school company organisation organization city town hometown
    orderdate job occupation sponsor game country state county region
    address street zip postcode postal plz pin pincode ort stadt ville ciudad woonplaats land pays
    federation fed nationality event tournament ticket order booking commande bestellung pedido product item
    type category group division section class level session tarif price fee amount total cost paid payment
    quantity qty note notes comment comments remarks diet dietary meal food drink size shirt colour color
    role count change wins losses games file venue location department номер телефон почта дата город клуб
    команда возраст 番号 電話 メール 所属 年齢 住所 フリガナ ふりがな カナ チーム 电话 手机 邮箱 序号 编号 번호 소속"""
OTHER_ENDINGS = "nummer nr numero number datum birthdate adresse adres address code telefon"
FILLER = """of the your yours s what is please enter and or in de du des la le l del da do dos di der van
    und vor et y e en og och ja i a и και ve dein ihr votre ton tu su seu uw je jouw ваше ваша お ご の
    required optional"""
# Of a title above the list.
TITLE = """list lists liste lista lijst roster entries entry signups sign-up signup registrations
    registration lineup open night evening tournament championship cup league club rummy gin vegas
    round draw turnier tournoi torneo toernooi anmeldungen список турнир 名簿 名单 一覧 명단"""
PARTICLES = "van de der den het t ter ten te in op aan von zu vom du la le di da del dos das do el al bin y e d"

YES = "yes y true x ja oui si sim tak ano igen evet kylla да так ναι はい 是 예"
NO = "no n false nein non nao nee nej nei nie ne nem hayir ei нет ні όχι いいえ 否 아니오"
GONE = """refunded refund cancelled canceled cancellation not-attending not-coming not-going not-playing
    cant-go can-t-go can-t-come cannot-attend withdrawn withdrew declined deleted removed void voided
    rejected denied expired failed abandoned chargeback scratched dropped-out storniert storno erstattet
    ruckerstattet zuruckerstattet abgesagt abgemeldet abgelehnt annule annulee rembourse remboursee
    refuse desiste cancelado cancelada anulado anulada reembolsado reembolsada devuelto estornado
    annullato annullata rimborsato cancellato geannuleerd terugbetaald afgemeld avbokad aterbetald
    avanmald annulleret refunderet afmeldt kansellert refundert avmeldt peruttu peruutettu anulowane
    anulowano anulowany anulowana zwrot zwrocone zwrocono rezygnacja zruseno zrusena stornovano vraceno
    lemondva torolve visszateritve anulat rambursat otkazano iptal iade отменен отменено отменена отмена
    возврат отказ скасовано ακυρώθηκε キャンセル 返金 取消 欠席 不参加 退款 취소 환불"""
BESIDE_GONE = "date at on amount is was am le datum betrag montant"  # in a heading such as "Refund date"
UNSURE = """waitlist waitlisted wait-list waiting waiting-list reserve reserves standby maybe tentative
    transferred partial partially requested warteliste attente espera attesa wachtlijst 待ち 候补"""
STAYING = """attending going coming playing confirmed complete completed paid unpaid not-paid pending due
    registered approved accepted active valid ok checked checked-in not-checked-in present booked entered
    issued placed processing success successful succeeded free cash card member non-member guest visitor
    junior senior student adult child new returning regular amateur pro bezahlt bestatigt angemeldet
    abgeschlossen offen aktiv gultig valide validee paye payee confirme confirmee inscrit pagado confirmado
    confirmada completado pago aprovado pagato confermato betaald bevestigd aangemeld betald betalt
    bekraftad maksettu oplacone oplacono potwierdzone zaplaceno potvrzeno fizetve odendi onaylandi оплачен
    оплачено подтвержден подтверждено 支払済 確定 参加 出席 已支付 已付款 완료"""
UNRATED = "unrated unr nr n-a na none new no-rating not-rated unknown nc null"
