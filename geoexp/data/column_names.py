"""Classifies column names that identify a site, a borehole, a sample or a position.

Names are compared without letter case, accents, spaces and punctuation, so one word list covers
"Site No.", "SITE_ID", "siteName" and compounds such as "Projektnummer".
"""

import re
import unicodedata
from enum import IntEnum


class Scope(IntEnum):
    """What a column identifies, from the most to the least preferred as the default group."""

    SITE = 0
    STUDY = 1
    BOREHOLE = 2
    SAMPLE = 3


def fold_name(text: str) -> str:
    """`text` in lower case, with only its letters and digits and without accents."""
    decomposed = unicodedata.normalize("NFKD", text.replace("№", "no").casefold())
    return re.sub(r"[\W_]", "", decomposed.translate(str.maketrans("ıøłđ", "iold")))


def _join_words(words: str) -> str:
    """A regular expression for any of the space-separated `words`."""
    return f"(?:{'|'.join(sorted(set(map(fold_name, words.split())), key=len, reverse=True))})"


_SITE = _join_words(
    """site jobsite worksite project proj job contract scheme location loc loca locality place
    earthquake projet chantier emplacement lieu localisation localité sitio proyecto obra
    emplazamiento ubicación localidad lugar projeto local localização sito progetto cantiere
    località luogo projekt standort baustelle bauvorhaben ort lokalität locatie plaats prosjekt
    lokalitet plats sted hanke kohde lokalizacja poletko lokalita stavba helyszín proiect
    amplasament proje saha şantiye lokasyon konum proyek lokasi situs duán côngtrình địađiểm
    проект объект площадк участок местоположение έργο θέση مشروع موقع المشروع الموقع پروژه سایت
    项目 項目 工程 场地 場地 场址 工点 工地 地点 地點 站点 現場 现场
    サイト プロジェクト 현장 부지 프로젝트"""
)
_STUDY = _join_words(
    """study source reference ref author paper publication citation literature dataset database
    campaign group cluster étude référence auteur estudio fuente referencia autor estudo fonte
    riferimento studio autore studie quelle referenz literatur bron źródło kaynak sumber источник
    автор 来源 來源 文献 参考文献 出典 출처"""
)
_BOREHOLE = _join_words(
    """borehole bore boring bh hole drillhole corehole well sounding trialpit testpit pit station
    sondage forage puits sondeo calicata pozo perforación sondagem furo poço sondaggio foro pozzo
    bohrung bohrloch sondierung aufschluss schurf sondering boorgat borhull borrhål borehul borpunkt
    kairaus otwór vrt sonda fúrás foraj sondaj kuyu lubangbor titikbor hốkhoan lỗkhoan скважин скв
    выработк γεώτρηση جسة گمانه 钻孔 鑽孔 孔 勘探点 ボーリング 시추공 시추"""
)
_SAMPLE = _join_words(
    """sample specimen core stretch
    échantillon éprouvette muestra probeta amostra campione provino probe
    monster prov próbka numune sampel образец проба 样品 试样 土样 試料 시료"""
)
# These are categories on their own ("soil" is clay or sand), and identifiers only with a qualifier.
_NEEDS_QUALIFIER = _join_words(
    """test soil pile cpt cptu spt dmt profile section slope tunnel dam bridge event case series
    experiment run batch mix point essai pieu ensayo pilote ensaio prova palo versuch pfahl 试验"""
)
_IDENTIFIER = _join_words(
    """id ids identifier no nos nr n num number name code ref reference label key index idx title
    numéro número numero nummer numer nomor nom nombre nome naam namn navn nazwa nama código codice
    kod kodu kode bezeichnung kennung adı numarası ismi tên mã số номер название наименование код
    шифр رقم اسم نام 编号 編號 号 號 名称 名稱 名 代码 番号 번호 명"""
)
# Case endings and articles, as in "Bohrungsnummer", "nr otworu" and "nom du site".
_FILLER = _join_words("s es en u а ы и of the de du del della di do da der des d la")
_MODIFIER = _join_words(
    "test field data construction sampling investigation exploratory exploration 数据 试验 取样"
)
_PREFIX = f"(?:{_IDENTIFIER}{_FILLER}{{0,2}})?{_MODIFIER}?"
_PATTERNS = {
    scope: re.compile(rf"{_PREFIX}{noun}(?:{_IDENTIFIER}|{_FILLER}|{_SITE}|{noun}){{0,3}}")
    for scope, noun in (
        (Scope.SITE, _SITE),
        (Scope.STUDY, _STUDY),
        (Scope.BOREHOLE, _BOREHOLE),
        (Scope.SAMPLE, _SAMPLE),
    )
}
_QUALIFIED = re.compile(
    rf"{_NEEDS_QUALIFIER}(?!code$|index$){_IDENTIFIER}|{_IDENTIFIER}{_FILLER}{{0,2}}{_NEEDS_QUALIFIER}"
)
# Measurements that the word lists would accept: blow counts, "No. of samples", "Group index".
_MEASUREMENT = re.compile(
    r"sptn|nspt|dmtid|iddmt|groupindex|soilname|n(umber|o|ombre|umero)?(of|de).+s"
)
_NUMBERED_ITEM = re.compile(
    _join_words("test run series experiment case pile essai ensayo versuch")
)
_MAX_SOIL_TYPES = 20
_LAST_WORD_SCOPES = {"site": Scope.SITE, "project": Scope.SITE, "borehole": Scope.BOREHOLE}
_LABEL_PREFIX = re.compile(_join_words("bh tp cpt cptu ws zk sk kb db"))

_CHAINAGE = re.compile(
    _join_words("start end mid from to tunnel")
    + "?"
    + _join_words(
        """chainage chainages stationing station sta mileage kilometrage kilometrepoint tunnelmeter
        tunnelmetre ring ringno ringnumber chaînage pointkilométrique abscisa progresiva estaca
        progressiva stationierung kilometrierung metrering kilometraż пикет пикетаж 里程 桩号 樁號
        环号 測点 距離程"""
    )
    + _join_words("start end mid from to m km ft")
    + "{0,2}"
)
# Each is also the symbol of a measurement.
_CHAINAGE_ABBREVIATION = re.compile(_join_words("ch km pk kp tm") + "m?")
_COORDINATE = re.compile(
    _join_words("easting northing latitude longitude lat lon lng rechtswert hochwert 经度 纬度")
    + _join_words("m deg dd")
    + "?"
)
_CONTROLLED_QUANTITY = re.compile(
    _join_words(
        """depth depths z h elevation time t day days age hour hours week weeks month months year
        years cycle cycles blow blows pass passes load stress pressure temperature distance length
        height width diameter thickness angle content profondeur temps profundidad tiempo
        profundidade tempo profondità tiefe teufe zeit diepte głębokość derinlik глубина время
        深度 埋深 时间 깊이 심도"""
    )
)


def _classify_name(name: str) -> Scope | None:
    """What a column called `name` identifies. "Site class" and "Hole diameter" identify nothing."""
    for part in (name, *re.split(r"[/(\[（]", name)[:1]):
        folded = fold_name(part)
        if _MEASUREMENT.fullmatch(folded):
            return None
        for scope, pattern in _PATTERNS.items():
            if pattern.fullmatch(folded):
                return scope
        if _QUALIFIED.fullmatch(folded):
            is_sounding = re.search("cpt|spt|dmt", folded)
            return Scope.BOREHOLE if is_sounding else Scope.SAMPLE
    return None


def classify_column(name: str, labels: list[str], is_numeric: bool) -> Scope | None:
    """What a column identifies, by its name or by `labels` such as "BH-12" and "Site A"."""
    if (scope := _classify_name(name)) is not None:
        return scope
    if is_numeric:
        is_numbered = is_identifier_name(name) or _NUMBERED_ITEM.fullmatch(fold_name(name))
        # A few numbers under "Soil" are codes of soil types, and many are numbers of soils.
        is_soil_number = fold_name(name) == "soil" and len(labels) > _MAX_SOIL_TYPES
        return Scope.SAMPLE if is_numbered or is_soil_number else None
    words = [word for word in _split_words(name) if not re.fullmatch(_IDENTIFIER, word)]
    if words and words[-1] in _LAST_WORD_SCOPES:
        return _LAST_WORD_SCOPES[words[-1]]
    matches = [re.fullmatch(r"(\D+?)(?:\W*\d.*|[\W_]+\w)", label) for label in labels]
    prefixes = [fold_name(match[1]) for match in matches if match]
    for scope, pattern in (*_PATTERNS.items(), (Scope.BOREHOLE, _LABEL_PREFIX)):
        if sum(bool(pattern.fullmatch(prefix)) for prefix in prefixes) > len(labels) / 2:
            return scope
    is_serial = re.fullmatch(_NEEDS_QUALIFIER, fold_name(name)) and all(
        label[-1].isdigit() for label in labels
    )
    return Scope.SAMPLE if is_serial or is_identifier_name(name) else None


def is_identifier_name(name: str) -> bool:
    """Whether `name` is "No." or ends in the word "ID". "Rigidity" and "Blow no" do not."""
    words = _split_words(name)
    return words in (["no"], ["nr"], ["编号"], ["序号"]) or words[-1:] == ["id"]


def is_chainage_name(name: str, is_sorted: bool) -> bool:
    """An abbreviation such as "Ch" counts only for a column that `is_sorted`."""
    folded = fold_name(name)
    return bool(
        _CHAINAGE.fullmatch(folded) or (is_sorted and _CHAINAGE_ABBREVIATION.fullmatch(folded))
    )


def is_coordinate_name(name: str) -> bool:
    return bool(_COORDINATE.fullmatch(fold_name(name)))


def is_controlled_quantity_name(name: str) -> bool:
    """Whether `name` is a quantity that tests step through as 1, 2, 3..., such as the depth."""
    return any(map(_CONTROLLED_QUANTITY.fullmatch, _split_words(name)))


def _split_words(name: str) -> list[str]:
    return [
        fold_name(word)
        for word in re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    ]
