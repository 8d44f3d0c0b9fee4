"""A simulated shop, in which we decide how much a customer's past says about their next order."""

import numpy as np
import pandas as pd

from lessons_lib.inputs import check_count, check_positive


def shop_orders(
    seed: int = 0, habit_sd: float = 0, per_customer: int = 5, rows: int = 2000
) -> pd.DataFrame:
    """A year of orders, oldest first, with `per_customer` orders for the average customer.

    An order's `spend` is £60, plus its customer's habit, plus noise with an sd of £10. Habits vary
    among customers with an sd of `habit_sd`, so at 0 there is nothing at all to predict.
    """
    if habit_sd != 0:
        check_positive(habit_sd, "habit_sd")
    check_count(per_customer, "per_customer")
    check_count(rows, "rows", least=per_customer)
    rng = np.random.RandomState(seed)
    habits = rng.normal(0, habit_sd, rows // per_customer)
    customer = rng.randint(len(habits), size=rows)
    return pd.DataFrame(
        {
            "day": np.sort(rng.randint(1, 366, rows)),
            "customer": customer,
            "spend": 60 + habits[customer] + rng.normal(0, 10, rows),
        }
    )
