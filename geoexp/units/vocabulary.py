"""The closed vocabulary of units: each pint expression, with the names that engineers type."""

# A name matches in any letter case: nobody means millipascals or megametres in a soil test.
# `arc` is one turn, in a dimension of its own. Blows and revolutions are counts.
_NAMES = {
    "km": "km км kilometre kilometer",
    "m": "m м 米 metre meter metro mètre mbgl maod",
    "dm": "dm дм",
    "cm": "cm см 厘米 centimetre centimeter",
    "mm": "mm мм 毫米 millimetre millimeter",
    "um": "um μm мкм 微米 micron micrometre micrometer",
    "inch": 'in inch inches " ″ ′′',
    "ft": "ft foot feet",
    "yard": "yd yard",
    "L": "l л litre liter",
    "cm**3": "cc ml",
    "g": "g gr gm г 克 gram gramme",
    "kg": "kg кг 千克 公斤 kilogram",
    "tonne": "t te mt т 吨 tonne tonelada tonnen metric_ton",
    "short_ton": "short_ton us_ton",
    "long_ton": "long_ton",
    "lb": "lb pound",
    "N": "n н 牛 newton",
    "daN": "dan",
    "kN": "kn кн 千牛 kilonewton",
    "MN": "mn мн meganewton",
    "gf": "gf",
    "kgf": "kgf kp кгс kg_force kilogram_force",
    "force_metric_ton": "tf tonf tnf тс t_force tonne_force ton_force metric_ton_force",
    "lbf": "lbf lb_force pound_force",
    "kip": "kip kipf klbf",
    "Pa": "pa па 帕 pascal",
    "hPa": "hpa",
    "kPa": "kpa кпа 千帕 kilopascal",
    "MPa": "mpa мпа 兆帕 megapascal",
    "GPa": "gpa гпа gigapascal",
    "bar": "bar бар",
    "centibar": "cbar cb",
    "millibar": "mbar",
    "atm": "atm",
    "mmHg": "mmhg",
    "psi": "psi",
    "ksi": "ksi",
    "lbf/ft**2": "psf",
    "kip/ft**2": "ksf",
    "force_short_ton/ft**2": "tsf",
    "kgf/cm**2": "ksc",
    "lb/ft**3": "pcf",
    "kip/ft**3": "kcf",
    "lb/inch**3": "pci",
    "J": "j дж joule",
    "kJ": "kj кдж",
    "MJ": "mj",
    "kWh": "kwh",
    "kN*m": "knm кнм",
    "MN*m": "mnm",
    "tonne*m": "tm tfm",
    "kg*m": "kgm kgfm",
    "watt": "watt",
    "kW": "kw квт",
    "ms": "ms msec",
    "μs": "μs",
    "s": "s sec second с сек 秒",
    "min": "min minute мин 分钟",
    "hour": "h hr hour ч 小时",
    "day": "day сут 天",
    "week": "week",
    "month": "month",
    "year": "yr year год",
    "1/s": "hz rps",
    "1/min": "rpm bpm",
    "1/ft": "bpf",
    "ft/s": "fps",
    "cm/s**2": "gal",
    "mol": "mol моль",
    "mmol": "mmol",
    "ohm": "ohm ω",
    "delta_degC": "°c degc",
    "arc/360": "° deg degree grado graus degré град 度",
    "arc/(2*pi)": "rad radian",
    "percent": "% percent pct",
    "0.001": "‰",
    "1e-6": "ppm με microstrain",
    "1": "rev revolution r tr об 转 fraction decimal dimensionless unitless",
}
BLOW_NAMES = frozenset(
    ["blow", "blows", "bl", "bpf", "golpe", "golpes", "coup", "coups", "schlag", "schläge", "击"]
)
_PLURAL_NAMES = {"lb", "kg", "hr", "yr", "kip", "bar", "sec", "min", "rev"}

CASELESS_UNITS = dict.fromkeys(BLOW_NAMES, "1") | {
    spelling: expression
    for expression, names in _NAMES.items()
    for name in names.split()
    for spelling in ([name, f"{name}s"] if len(name) > 3 or name in _PLURAL_NAMES else [name])
}
# Names whose meaning depends on their letter case. They take precedence.
CASED_UNITS = {
    "Mg": "Mg", "mg": "mg", "Mp": "force_metric_ton", "Nm": "N*m", "nm": "nm", "mM": "mmol/L",
    "dS": "dS", "mS": "mS", "μS": "μS", "W": "watt", "K": "kelvin", "d": "day", "U": "1",
}  # fmt: skip
# Plainly units, but of either 907, 1,000 or 1,016 kg.
AMBIGUOUS_NAMES = frozenset(["ton", "tons"])
CASELESS_UNITS |= dict.fromkeys(AMBIGUOUS_NAMES, "tonne")
