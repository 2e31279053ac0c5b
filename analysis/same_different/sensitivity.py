"""d′ per group, and the direction noise that it implies."""

import pandas as pd


def sensitivity_table(fits: pd.DataFrame) -> pd.DataFrame:
    """From a row per observer and rule. The noise is the difference over the group's mean d′."""
    table = (
        fits.groupby(["rule", "difference_deg"], sort=False)["d_prime"]
        .agg(observers="count", d_prime="mean", d_prime_se="sem")
        .reset_index()
    )
    return table.assign(
        noise_deg=table["difference_deg"] / table["d_prime"].where(table["d_prime"] > 0)
    )
