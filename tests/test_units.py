"""Units as engineers type them. The factors are those of NIST SP 811, appendix B."""

import numpy as np
import pytest
from pytest import approx

from geoexp.config.case import Column
from geoexp.units import convert_values, is_unit
from geoexp.units.vocabulary import CASED_UNITS, CASELESS_UNITS

GRAVITY = 9.80665


@pytest.mark.parametrize(
    ("spellings", "target", "expected"),
    [
        ("t|mt|MT|tonnes|tonf|tonne-force|metric tons|Mp|тс|吨|1000 kg", "kN", GRAVITY),
        (
            "10³ kN|10^3 kN|×10³kN|x1000 kN|1e3 kN|"
            "kN×10^3|kN x 1000|1000 kN|1,000 kN|thousand kN|MN|МН",
            "kN",
            1000,
        ),
        ("kips|kip|1000 lbs", "kN", 4.448222),
        ("short tons", "kN", 8.896443),
        ("kg/cm2|kgf/cm²|Kg/Cm2|kg/cm^2|kg cm-2|kg/sq cm|kp/cm2|кгс/см2|ksc", "kPa", 98.0665),
        ("t/m2|tf/m²|T/m2|m H2O|mWS", "kPa", GRAVITY),
        ("lb/ft2|psf|lbs/sq ft|lbf/ft**2", "kPa", 0.04788026),
        ("tsf", "kPa", 95.76052),
        ("N/mm2|MN/m²|Mpa|mpa|МПа|㎫", "kPa", 1000),
        ("cm2/kg|cm²/kgf", "1/MPa", 10.19716),
        ("m2/MN|MPa⁻¹|MPa-1|10⁻³ kPa⁻¹|/MPa", "1/MPa", 1),
        ("gr/cm3|gcm3|mgm3|gm/cc|Mg/m3|t/m³|g·cm⁻³|g.cm-3|г/см3", "kg/m³", 1000),
        ("m/s²|100 gal", "g", 1 / GRAVITY),
        ("kN/m3|knm3", "g/cm³", 1 / GRAVITY),
        ("pcf|lb/cu ft", "kg/m3", 16.01846),
        ("rad/s", "rpm", 9.549297),
        ("rps|rev/s|Hz", "rpm", 60),
        ("r/min|1/min|min-1|U/min|tr/min|RPM|об/мин", "rpm", 1),
        ("mm/revolution|mm/rev|mm per blow|mm/golpe|MM", "mm", 1),
        ("mm/10|mm/10 blows|mm per 10 blows|0.1 mm|0,1mm", "mm", 0.1),
        ("blows/ft|bpf|blows per foot|bl/ft", "mm", 304.8),
        ("blows/0.25 m|blows/25cm|击/250mm", "mm", 250),
        ("blows/ft", "blows/300mm", 300 / 304.8),
        ("10⁻⁶ cm/s|10-6 cm/s|1E-6 cm/sec|x10^-8 m/s|10^(-8) m s-1", "m/s", 1e-8),
        ("%|Vol%|vol.-%|% vol|wt%|% v/v|％|g/100g", "", 0.01),
        ("-|cm3/cm3|m³ m⁻³|fraction|v/v", "%", 100),
        ("rad", "°", 57.29578),
        ("kip-ft|ft·kips|kip ft", "kN·m", 1.355818),
        ("t·m|tm|t-m", "kJ", GRAVITY),
        ("mM|mmol/l|mol/m3", "mol/L", 0.001),
        ("K", "°C", -272.15),
        ("°F|deg F|℉|ºF", "°C", -17.22222),
    ],
)
def test_spellings_convert_by_the_published_factor(spellings, target, expected):
    for unit in spellings.split("|"):
        converted = convert_values(np.ones(1), unit, Column(unit=target))
        assert converted == approx([expected], rel=1e-6), unit


def test_a_blow_count_and_pf_are_not_proportional():
    assert convert_values(np.array([12.0]), "blows/ft", Column(unit="mm")) == approx([25.4])
    suction = Column(unit="kPa", also_as="head")
    assert convert_values(np.array([2.0]), "pF", suction) == approx([GRAVITY])


@pytest.mark.parametrize(
    "text", ["CAPWAP", "20", "tip", "N60", "103 kN", "28 d", "in situ", "kft", "mm/0", "a/b", ""]
)
def test_other_text_is_not_a_unit(text):
    assert not is_unit(text)


@pytest.mark.parametrize(
    ("unit", "target", "message"),
    [
        ("tons", "kN", "metric or US"),
        ("ton/ft2", "kPa", "metric or US"),
        ("%", "°", "cannot be converted"),
        ("s", "mm/s", "cannot be converted"),
        ("cm", "kPa", "cannot be converted"),
        ("1/m", "mm", "cannot be converted"),
    ],
)
def test_an_ambiguous_or_incompatible_unit_is_refused(unit, target, message):
    with pytest.raises(ValueError, match=message):
        convert_values(np.ones(1), unit, Column(unit=target))


def test_pint_evaluates_every_name_of_the_vocabulary():
    for name in {*CASED_UNITS, *CASELESS_UNITS} - {"ton", "tons", "°c", "degc", "degcs", "K"}:
        converted = convert_values(np.ones(1), f"10^3 {name}", Column(unit=name))
        assert converted == approx([1000]), name
