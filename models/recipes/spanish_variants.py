"""Other ways to write dates, times, sums and percentages in Spanish.

AnCora is news from about 2000, in two house styles. Without these a model would know pesetas but
not "12,50 €", and few times of day.
"""

from random import Random


def _listed(words: str) -> list[str]:
    return words.split()


_MONTHS = _listed(
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
)
_WEEKDAYS = _listed("lunes martes miércoles jueves viernes sábado domingo")
_HOURS = _listed("dos tres cuatro cinco seis siete ocho nueve diez once doce")
_SPELLED = _HOURS + _listed("quince veinte treinta cuarenta cincuenta ochenta cien")
_CURRENCIES = _listed(
    "euros euros euros dólares dólares pesos pesos soles bolívares libras yenes yuanes reales "
    "quetzales francos rublos céntimos centavos"
)
_AGENCIES = ("EFE", "AFP", "Reuters", "AP", "Europa Press", "ANSA", "DPA", "Notimex", "Télam")


def _figure(chance: Random) -> str:
    small, large = chance.randint(1, 99), chance.randint(100, 999)
    return chance.choice(
        [f"{small}", f"{small}", f"{large}", f"{small},{large % 100:02}", f"{small}.{large}"]
    )


def date(chance: Random) -> str:
    day, month, year = chance.randint(1, 31), chance.randint(1, 12), chance.randint(1750, 2040)
    name, weekday = _MONTHS[month - 1], chance.choice(_WEEKDAYS)
    return chance.choice(
        [
            f"{day} de {name}",
            f"{day} de {name} de {year}",
            f"{day} de {name} de {year}",
            f"{weekday} {day} de {name}",
            f"{weekday}, {day} de {name} de {year}",
            f"{day:02}/{month:02}/{year}",
            f"{day}-{month}-{year}",
        ]
    )


def year(chance: Random) -> str:
    return str(chance.choice([chance.randint(1400, 1990), chance.randint(2000, 2040)]))


def time(chance: Random) -> str:
    hour, minute = chance.randint(0, 23), chance.choice([0, 0, 15, 30, 30, chance.randint(0, 59)])
    spoken = chance.choice([*_HOURS, str(hour % 12 + 1), str(hour % 12 + 1)])
    part = chance.choice(["mañana", "tarde", "noche", "madrugada"])
    return chance.choice(
        [
            f"{hour}:{minute:02}",
            f"{hour:02}:{minute:02}{chance.choice([' h', ' horas', ' GMT', 'h', ' hs'])}",
            f"{hour}.{minute:02}{chance.choice(['', ' horas'])}",
            f"{hour % 12 + 1}{chance.choice(['', ':30'])} {chance.choice(['pm', 'am', 'p.m.'])}",
            f"{spoken}{chance.choice(['', '', ' y media', ' y cuarto'])} de la {part}",
        ]
    )


def money(chance: Random) -> str:
    figure, currency = _figure(chance), chance.choice(_CURRENCIES)
    return chance.choice(
        [
            f"{figure} {currency}",
            f"{figure} millones de {currency}",
            f"{chance.choice(_SPELLED)} {chance.choice(['', 'mil '])}{currency}",
            f"{figure}{chance.choice([' €', '€', ' EUR', ' USD', ' $', ' MXN'])}",
            f"{chance.choice(['$', '$ ', 'US$', 'US$ ', '€', '£'])}{figure}",
            f"{chance.choice(['$', 'US$', 'USD '])}{figure} millones",
        ]
    )


def percentage(chance: Random) -> str:
    if chance.random() < 0.2:
        return f"{chance.choice(_SPELLED)} por ciento"
    return _figure(chance) + chance.choice(["%", " %", " por ciento"])


def dateline(chance: Random, city: str, country: str) -> list[tuple[str, str | None]]:
    """The opening of an agency's story, as stretches of text and their labels."""
    place: list[tuple[str, str | None]] = [(city, "LOCATION")]
    if chance.random() < 0.3:
        place += [(" (", None), (country, "LOCATION"), (")", None)]
    day = f"{chance.randint(1, 31)} {chance.choice(_MONTHS)[:3]}"
    agency = chance.choice(_AGENCIES), "ORGANIZATION"
    close = chance.choice([").- ", "). ", ") - "])
    return [*place, (", ", None), (day, "DATE"), (" (", None), agency, (close, None)]
