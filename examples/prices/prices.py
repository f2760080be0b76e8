import json
import os
from decimal import Decimal as Money


def parse(text):
    try:
        return json.loads(text)
    except:
        return None


def label():
    return f"Prices"
