from itertools import count
from threading import Barrier, current_thread

import pytest

from extraction.inference.ahead import map_ahead


def test_items_are_worked_on_together_and_come_back_in_order():
    both = Barrier(2, timeout=10)
    assert list(map_ahead(lambda number: (both.wait(), number)[1], range(6), 2)) == [*range(6)]


def test_only_a_few_items_are_drawn_ahead_and_on_the_callers_thread():
    drawn = []
    results = map_ahead(str, (drawn.append(current_thread()) or number for number in count()), 2)
    assert next(results) == "0"
    assert drawn == [current_thread()] * 3


def test_a_failure_reaches_the_caller_after_the_results_before_it():
    results = map_ahead(lambda number: 6 // number, [3, 0, 1], 2)
    assert next(results) == 2
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_ending_early_stops_the_work_within_the_work():
    def work(batches):
        return sum(map_ahead(int, batches, 2))

    results = map_ahead(work, [range(3), count(), count()], 2)
    assert next(results) == 3
    results.close()  # or this would never return
