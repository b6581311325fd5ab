"""The marks of lists and disambiguation pages that a large wiki's first pages are too few to teach."""

from boun_ti.wikipedia.site import Marks, Site

# MediaWiki knows the English names on every wiki, and many copy English Wikipedia's templates.
ENGLISH = Marks(
    "disambiguation|disambig|disamb|dab|disambiguation cleanup|dmbox|hndis|hndis-cleanup|geodis|numberdis|mathdab"
    "|schooldis|roaddis|mil-unit-dis|letter-numbercombdisambig|set index|set index article|sia|shipindex|ship index"
    "|mountain index|lake index|road index|sport index|surname|given name|"
    "airport disambiguation|biology disambiguation|call sign disambiguation|chinese title disambiguation"
    "|genus disambiguation|hospital disambiguation|human name disambiguation|letter-number combination disambiguation"
    "|mathematical disambiguation|military unit disambiguation|number disambiguation|place name disambiguation"
    "|road disambiguation|school disambiguation|species latin name disambiguation|station disambiguation",
    "* (disambiguation)",
    "List of *|Lists of *",
    "may refer to:|may also refer to:|can refer to:|could refer to:|might refer to:|may refer to"
    "|may mean:|can mean:|could mean:|might mean:|may stand for:|can stand for:|could stand for:",
    files="File|Image",
    categories="Category",
    image_options="thumb|thumbnail|frame|framed|frameless|border|left|right|center|centre|none|baseline|middle|sub"
    "|super|top|text-top|bottom|text-bottom",
)

EDITIONS = {
    "ar": Marks("توضيح", "", "قائمة *"),
    "bg": Marks("Пояснение"),
    "ca": Marks("Desambiguació"),
    "cs": Marks("Rozcestník", "", "Seznam *"),
    "da": Marks("Flertydig"),
    "de": Marks(
        "Begriffsklärung",
        "* (Begriffsklärung)",
        "Liste der *|Liste von *|Liste des *",
        "steht für:|ist der Familienname folgender Personen:",
    ),
    "el": Marks(
        "Αποσαφήνιση|Αποσαφ", "* (αποσαφήνιση)", "Κατάλογος *|Λίστα *", "μπορεί να αναφέρεται:|μπορεί να αναφέρεται σε:"
    ),
    "es": Marks(
        "Desambiguación|Desambig|Des", "* (desambiguación)", "Anexo:*", "puede referirse a:|puede hacer referencia a:"
    ),
    "fa": Marks("ابهام\u200cزدایی"),
    "fi": Marks("Täsmennyssivu", "", "Luettelo *"),
    "fr": Marks(
        "Homonymie|Patronymie|Toponymie|Bandeau standard pour page d'homonymie",
        "* (homonymie)",
        "Liste de *|Liste des *|Liste d'*|Liste du *",
        "peut désigner :|peut faire référence à :",
    ),
    "he": Marks("פירושונים", "", "רשימת *"),
    "hr": Marks("Razdvojba"),
    "hu": Marks("Egyért"),
    "id": Marks("Disambiguasi", "", "Daftar *"),
    "it": Marks(
        "Disambigua",
        "* (disambigua)",
        "Lista di *|Lista dei *|Lista delle *|Lista degli *|Elenco di *|Elenco dei *|Elenco delle *|Elenco degli *",
        "può riferirsi a:",
    ),
    "ja": Marks("Aimai|曖昧さ回避", "* (曖昧さ回避)", "*一覧"),
    "ko": Marks("동음이의", "", "* 목록"),
    "ms": Marks("Nyahkekaburan"),
    "nl": Marks("Dp|Dpintro", "* (doorverwijspagina)", "Lijst van *", "kan verwijzen naar:"),
    "no": Marks("Peker"),
    "pl": Marks("Ujednoznacznienie", "* (ujednoznacznienie)", "Lista *"),
    "pt": Marks(
        "Desambiguação|Desambig",
        "* (desambiguação)",
        "Lista de *|Lista dos *|Lista das *",
        "pode referir-se a:|pode se referir a:",
    ),
    "ro": Marks("Dezambiguizare"),
    "ru": Marks(
        "Неоднозначность|Многозначность|Однофамильцы|Список однофамильцев",
        "* (значения)",
        "Список *",
        "может означать:",
    ),
    "sk": Marks("Rozlišovacia stránka"),
    "sr": Marks("Вишезначна одредница"),
    "sv": Marks(
        "Förgrening|Gren|Ortsförgrening|Namnförgrening",
        "* (olika betydelser)",
        "Lista över *",
        "kan syfta på:|kan avse:",
    ),
    "tr": Marks(
        "Anlam ayrımı|Anlam ayrım|Kişi adları (anlam ayrımı)|Yerleşim yerleri (anlam ayrımı)",
        "* (anlam ayrımı)",
        "* listesi|* listeleri",
        "şu anlamlara gelebilir:",
    ),
    "uk": Marks("Неоднозначність", "", "Список *"),
    "vi": Marks("Trang định hướng", "", "Danh sách *"),
    "zh": Marks("消歧义|消歧義", "* (消歧义)|* (消歧義)", "*列表"),
}


def marks_of(site: Site) -> Marks:
    """Return the English marks together with the language's own, listed and learnt."""
    sources = zip(ENGLISH, EDITIONS.get(site.language.code, Marks()), site.marks, strict=True)
    return Marks(*("|".join(filter(None, names)) for names in sources))
