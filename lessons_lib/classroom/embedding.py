"""Write a student's data out as code, for a hand-out that must not show how they were made."""

import math
import re
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

_IMPORTS = "from types import SimpleNamespace\n\nimport numpy as np\nimport pandas as pd"


def data_cell(name: str, data: SimpleNamespace, used_by: str) -> str:
    """Code that defines ``name.data``, with only those parts that the code `used_by` names."""
    wanted = set(re.findall(r"\.(\w+)", used_by))
    parts = [f"{part}={as_code(value)}" for part, value in vars(data).items() if part in wanted]
    return f"{_IMPORTS}\n\n{name} = SimpleNamespace(data=SimpleNamespace({', '.join(parts)}))"


def as_code(value: Any) -> str:
    """An expression that rebuilds the value, to the last digit."""
    match value:  # single values come first, since a table has so many
        case np.generic():
            return as_code(value.item())
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case None | int() | float() | str():
            return repr(value)
        case pd.DataFrame():
            columns = as_code({label: column.array for label, column in value.items()})
            return f"pd.DataFrame({columns}, index={as_code(value.index)})"
        case pd.Series():
            return f"pd.Series({as_code(value.array)}, {as_code(value.index)}, name={value.name!r})"
        case pd.RangeIndex():
            return f"pd.{value!r}"
        case pd.MultiIndex():
            return f"pd.MultiIndex.from_tuples({as_code(list(value))}, names={[*value.names]})"
        case pd.Index():
            return f"pd.Index({as_code(value.array)}, name={value.name!r})"
        case pd.Categorical():
            categories = as_code(list(value.categories))
            return f"pd.Categorical({as_code(list(value))}, {categories}, {value.ordered})"
        case pd.api.extensions.ExtensionArray():
            return f"pd.Series({as_code(value.tolist())}, dtype={str(value.dtype)!r}).array"
        case np.ndarray():
            return f"np.array({as_code(value.tolist())}, {str(value.dtype)!r})"
        case dict():
            return "{" + ", ".join(f"{as_code(k)}: {as_code(v)}" for k, v in value.items()) + "}"
        case list():
            return f"[{', '.join(map(as_code, value))}]"
        case tuple():
            return f"tuple({as_code(list(value))})"
        case pd.Timestamp() | pd.Timedelta():
            return f"pd.{value!r}"
    if value is pd.NA or value is pd.NaT:
        return "None"
    raise ValueError(f"a hand-out's data can be numbers, text, arrays or tables, not {type(value)}")
