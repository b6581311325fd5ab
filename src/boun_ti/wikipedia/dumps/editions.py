"""How each language's Wikipedia names its files and categories, and marks its lists and disambiguation pages."""

from typing import NamedTuple


class Edition(NamedTuple):
    """Each field holds names with `|` between them. A `*` in a title stands for any text."""

    files: str = ""
    categories: str = ""
    disambiguation_templates: str = ""
    disambiguation_titles: str = ""
    disambiguation_leads: str = ""
    list_titles: str = ""
    image_options: str = ""


# MediaWiki knows the English names on every wiki, and many copy English Wikipedia's templates.
ENGLISH = Edition(
    "File|Image",
    "Category",
    "disambiguation|disambig|disamb|dab|disambiguation cleanup|dmbox|hndis|hndis-cleanup|geodis|numberdis|mathdab"
    "|schooldis|roaddis|mil-unit-dis|letter-numbercombdisambig|set index|set index article|sia|shipindex|ship index"
    "|mountain index|lake index|road index|sport index|surname|given name|"
    "airport disambiguation|biology disambiguation|call sign disambiguation|chinese title disambiguation"
    "|genus disambiguation|hospital disambiguation|human name disambiguation|letter-number combination disambiguation"
    "|mathematical disambiguation|military unit disambiguation|number disambiguation|place name disambiguation"
    "|road disambiguation|school disambiguation|species latin name disambiguation|station disambiguation",
    "* (disambiguation)",
    "may refer to:|may also refer to:|can refer to:|could refer to:|might refer to:|may refer to"
    "|may mean:|can mean:|could mean:|might mean:|may stand for:|can stand for:|could stand for:",
    "List of *|Lists of *",
    "thumb|thumbnail|frame|framed|frameless|border|left|right|center|centre|none|baseline|middle|sub|super|top"
    "|text-top|bottom|text-bottom",
)

EDITIONS = {
    "de": Edition(
        "Datei|Bild",
        "Kategorie",
        "Begriffsklärung",
        "* (Begriffsklärung)",
        "steht für:|ist der Familienname folgender Personen:",
        "Liste der *|Liste von *|Liste des *",
        "mini|miniatur|hochkant|links|rechts|zentriert|ohne|gerahmt|rahmenlos|rand",
    ),
    "el": Edition(
        "Αρχείο|Εικόνα",
        "Κατηγορία",
        "Αποσαφήνιση|Αποσαφ",
        "* (αποσαφήνιση)",
        "μπορεί να αναφέρεται:|μπορεί να αναφέρεται σε:",
        "Κατάλογος *|Λίστα *",
        "μικρογραφία|μινιατούρα|δεξιά|αριστερά|κέντρο|καθόλου|πλαίσιο|χωρίςπλαίσιο|κατακόρυφα",
    ),
    "es": Edition(
        "Archivo|Imagen",
        "Categoría",
        "Desambiguación|Desambig|Des",
        "* (desambiguación)",
        "puede referirse a:|puede hacer referencia a:",
        "Anexo:*|Lista de *",
        "miniatura|miniaturadeimagen|mini|derecha|izquierda|centro|marco|sinmarco|borde",
    ),
    "fr": Edition(
        "Fichier",
        "Catégorie",
        "Homonymie|Patronymie|Toponymie|Bandeau standard pour page d'homonymie",
        "* (homonymie)",
        "peut désigner :|peut faire référence à :",
        "Liste de *|Liste des *|Liste d'*|Liste du *",
        "vignette|droite|gauche|centré|néant|cadre|sans_cadre|redresse|bordure",
    ),
    "it": Edition(
        "Immagine",
        "Categoria",
        "Disambigua",
        "* (disambigua)",
        "può riferirsi a:",
        "Lista di *|Lista dei *|Lista delle *|Lista degli *|Elenco di *|Elenco dei *|Elenco delle *|Elenco degli *",
        "miniatura|min|destra|sinistra|centro|nessuno|riquadro|senza_cornice|verticale|bordo",
    ),
    "nl": Edition(
        "Bestand|Afbeelding",
        "Categorie",
        "Dp|Dpintro",
        "* (doorverwijspagina)",
        "kan verwijzen naar:",
        "Lijst van *",
        "miniatuur|links|rechts|gecentreerd|geen|kaderloos|rechtop|rand",
    ),
    "pl": Edition(
        "Plik|Grafika",
        "Kategoria",
        "Ujednoznacznienie",
        "* (ujednoznacznienie)",
        "",
        "Lista *",
        "mały|prawo|lewo|centruj|brak|ramka|bezramki",
    ),
    "pt": Edition(
        "Ficheiro|Arquivo|Imagem",
        "Categoria",
        "Desambiguação|Desambig",
        "* (desambiguação)",
        "pode referir-se a:|pode se referir a:",
        "Lista de *|Lista dos *|Lista das *",
        "miniatura|miniaturadaimagem|direita|esquerda|centro|nenhum|borda",
    ),
    "ru": Edition(
        "Файл|Изображение",
        "Категория",
        "Неоднозначность|Многозначность|Однофамильцы|Список однофамильцев",
        "* (значения)",
        "может означать:",
        "Список *",
        "мини|миниатюра|справа|слева|центр|без|обрамить|безрамки",
    ),
    "sv": Edition(
        "Fil|Bild",
        "Kategori",
        "Förgrening|Gren|Ortsförgrening|Namnförgrening",
        "* (olika betydelser)",
        "kan syfta på:|kan avse:",
        "Lista över *",
        "miniatyr|mini|höger|vänster|centrerad|ingen|ram|ramlös|stående",
    ),
    "tr": Edition(
        "Dosya|Resim",
        "Kategori",
        "Anlam ayrımı|Anlam ayrım|Kişi adları (anlam ayrımı)|Yerleşim yerleri (anlam ayrımı)",
        "* (anlam ayrımı)",
        "şu anlamlara gelebilir:",
        "* listesi|* listeleri",
        "küçükresim|küçük|sağ|sol|orta|yok|çerçeve|çerçevesiz|dikey",
    ),
}

# For further languages, only the template of disambiguation pages, as Pywikibot has it, and some titles of lists.
_MARKS = {
    "ar": ("توضيح", "قائمة *"),
    "bg": ("Пояснение", ""),
    "ca": ("Desambiguació", ""),
    "cs": ("Rozcestník", "Seznam *"),
    "da": ("Flertydig", ""),
    "fa": ("ابهام\u200cزدایی", ""),
    "fi": ("Täsmennyssivu", "Luettelo *"),
    "he": ("פירושונים", "רשימת *"),
    "hr": ("Razdvojba", ""),
    "hu": ("Egyért", ""),
    "id": ("Disambiguasi", "Daftar *"),
    "ko": ("동음이의", "* 목록"),
    "ms": ("Nyahkekaburan", ""),
    "no": ("Peker", ""),
    "ro": ("Dezambiguizare", ""),
    "sk": ("Rozlišovacia stránka", ""),
    "sr": ("Вишезначна одредница", ""),
    "uk": ("Неоднозначність", "Список *"),
    "vi": ("Trang định hướng", "Danh sách *"),
}


def edition_of(code: str) -> Edition:
    """Return the English names together with the language's own."""
    template, list_titles = _MARKS.get(code, ("", ""))
    own = EDITIONS.get(code, Edition(disambiguation_templates=template, list_titles=list_titles))
    return Edition(*("|".join(filter(None, pair)) for pair in zip(ENGLISH, own, strict=True)))
