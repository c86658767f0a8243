import asyncio
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from time import sleep

import numpy as np
import pytest
from sqlalchemy import select, update

from slidesage.outcomes.tables import read_table
from slidesage_backend.accounts.service import owner_id
from slidesage_backend.accounts.tables import User
from slidesage_backend.caching import MOST_BYTES, held_bytes, kept
from slidesage_backend.site import Site


def test_all_that_is_kept_shares_one_budget():
    first, second = (kept(lambda number: np.empty(MOST_BYTES // 5, np.uint8)) for _ in range(2))
    made = [weakref.ref(make(number)) for number in range(3) for make in (first, second)]
    assert [one() is not None for one in made] == [False, False, True, True, True, True]


def test_what_is_over_the_budget_is_still_made_once_for_all_who_ask():
    @kept
    def large():
        sleep(0.05)
        return np.empty(2 * MOST_BYTES, np.uint8)

    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: large(), range(8)))
    assert len({id(answer) for answer in answers}) == 1


def test_a_table_is_weighed_as_the_allocator_counts_it():
    content = b"id,months,site\n" + b"".join(b"P%d,%d.5,site %d\n" % (n, n, n) for n in range(3000))
    read_table(content[:200], None)
    tracemalloc.start()
    table = read_table(content, None)
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held_bytes(table, set()) == pytest.approx(allocated, rel=0.3)


def test_a_glance_sees_this_process_write_at_once_and_another_within_a_second(site):
    asked = []

    def name(db):
        asked.append(True)
        return db.scalar(select(User.name))

    def rename(through, to):
        with through.writing() as db:
            db.execute(update(User).filter_by(id=owner_id(db)).values(name=to))

    async def burst():
        return set(await asyncio.gather(*(site.database.glance(name) for _ in range(10))))

    for to in ("First", "Second"):
        rename(site, to)
        assert asyncio.run(burst()) == {to}
    assert len(asked) == 2
    rename(Site(site.settings), "Third")
    sleep(1.05)
    assert asyncio.run(burst()) == {"Third"}
