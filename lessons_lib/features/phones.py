"""Features that describe how a phone number is written, since its size means nothing."""

import pandas as pd

from lessons_lib.inputs import Values

NORTH_AMERICAN = r"\d{3}-\d{3}-\d{4}"
_EXTENSION = r"(?i)[\s,;]*(?:extension|ext\.?|x|#)[\s:=]*\d+$"


def phone_shape(numbers: Values, usual_format: str = NORTH_AMERICAN) -> pd.DataFrame:
    """Each number's length, digit count, extension, format and area code. Gaps stay gaps.

    `characters` counts all that was typed. The other columns leave out an extension. Only a
    North American number, of ten digits or of eleven with a leading 1, has an `area_code`.

    >>> phone_shape(["212-555-0143", "555-014", "(415) 555-0199 x12"])
       characters  digits  has_extension  usual_format area_code
    0        12.0    10.0            0.0           1.0       212
    1         7.0     6.0            0.0           0.0      <NA>
    2        18.0    10.0            1.0           0.0       415
    """
    # Bare digits with a gap among them are read as floats, and 2125550143.0 has no 11th digit.
    text = (
        pd.Series(numbers)
        .astype("string")
        .str.strip()
        .str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    )
    text = text.mask(text.eq("").fillna(False))
    main = text.str.replace(_EXTENSION, "", regex=True)
    digits = main.str.replace(r"\D", "", regex=True)
    characters = text.str.len()
    shape = pd.DataFrame(
        {
            "characters": characters,
            "digits": digits.str.len(),
            "has_extension": main.str.len() < characters,
            "usual_format": main.str.fullmatch(usual_format),
        }
    ).astype(float)
    abroad = main.str.match(r"\(?\+\s*[02-9]").fillna(False)
    shape["area_code"] = digits.str.extract(r"^1?(\d{3})\d{7}$", expand=False).mask(abroad)
    return shape
