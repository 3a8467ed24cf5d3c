SHARED = (
    "Lighthouse keepers trimmed their wicks at midnight, polished the brass reflectors before dawn, "
    "and recorded every passing schooner in a salt-stained ledger."
)
CONTEXT = "Zanzibar imported the lamps."
SOURCE = f"{CONTEXT} {SHARED} Automation ended the trade."
ESSAY = f"My grandmother Perpetua lived beside the sea. {SHARED} I would have found it lonely."
HONEST = "Bicycles deserve wider lanes, because commuters who feel safe will leave their cars at home."


def files(**fields):
    """files(documents={"a.txt": "..."}) as a multipart upload."""
    return [(field, item) for field, named in fields.items() for item in named.items()]
