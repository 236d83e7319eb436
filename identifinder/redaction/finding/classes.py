"""The kinds of personal data that are found by rule, whatever the model's labels are."""

CLASSES = (
    "PERSON",
    "ORGANIZATION",
    "LOCATION",
    "DATE",
    "EMAIL",
    "URL",
    "PHONE",
    "IP",
    "CARD",
    "BANK",
    "ID",
    "ADDRESS",
    "POSTCODE",
    "AGE",
)
(
    PERSON,
    ORGANIZATION,
    LOCATION,
    DATE,
    EMAIL,
    URL,
    PHONE,
    IP,
    CARD,
    BANK,
    ID,
    ADDRESS,
    POSTCODE,
    AGE,
) = range(len(CLASSES))
# A model's label that is none of those, and a word that nothing has claimed.
OTHER, UNCLAIMED = len(CLASSES), -1

# The shipped models' labels that say nothing about who someone is.
HARMLESS = ("TIME", "MONEY", "PERCENT")
