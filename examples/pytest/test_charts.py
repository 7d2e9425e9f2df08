import random

import pytest
from charts import HEIGHT, bar_chart

from pixcl.testing import Snapshot


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_themes(pixcl_snapshot: Snapshot, theme: str) -> None:
    pixcl_snapshot(bar_chart([3, 5, 2, 4], theme))


def test_sorting(pixcl_snapshot: Snapshot) -> None:
    values = [3, 5, 2, 4]
    pixcl_snapshot(bar_chart(sorted(values)), "rising")
    pixcl_snapshot(bar_chart(sorted(values, reverse=True)), "falling")


def test_all_but_the_last_bar(pixcl_snapshot: Snapshot) -> None:
    today = random.randint(1, 5)
    chart = bar_chart([3, 5, 2, today])
    pixcl_snapshot(chart, metric="pixelmatch", ignore=[(180, 0, 60, HEIGHT)])
