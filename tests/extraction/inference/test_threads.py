import multiprocessing
from itertools import count
from threading import Barrier, current_thread

import pytest

from extraction.inference.threads import Workers, map_ahead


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
    workers = Workers(2)

    def work(batches):
        return sum(workers.map(int, batches))

    results = map_ahead(work, [range(3), count(), count()], 2)
    assert next(results) == 3
    results.close()  # or this would never return


def test_the_same_few_workers_serve_every_caller():
    set_up, ran = [], set()
    workers = Workers(2, lambda: set_up.append(current_thread()))
    for threads in map_ahead(lambda batches: workers.map(lambda _: current_thread(), batches), [range(9)] * 9, 4):
        ran.update(threads)
    assert ran <= set(set_up)
    assert len(set_up) <= 2


def test_workers_go_on_working_in_a_forked_process():
    workers = Workers(1)
    workers.map(str, [1])
    child = multiprocessing.get_context("fork").Process(target=workers.map, args=(str, [1]), daemon=True)
    child.start()
    child.join(10)
    assert child.exitcode == 0
