import numpy as np


def fill(m, n, spread=1):
    keys, names = spread * m.random.integers(n // 4 + 3, size=n), m.random.permutation(n)
    m.size(items=n)
    m.fill(key=keys, name=names, place=np.stack([names, 0 * names], 1))
    return keys, names


def expect_visits(m, keys, names):
    rows = []
    for i, key in enumerate(keys):
        group, code = np.flatnonzero(keys == key), np.int64(0)
        for name in names[group]:
            code = 31 * code + name
        rows.append([len(group), (group < i).sum(), code])
    m.launch("visit")
    m.expect(peers=rows)


def test_an_index_follows_its_keys(m, n):
    keys, names = fill(m, n)
    expect_visits(m, keys, names)
    m.launch("rekey")
    expect_visits(m, keys // 2, names)
    expect_visits(m, *fill(m, n + 5))


def test_sparse_keys(m, n):
    expect_visits(m, *fill(m, n, 30_000_000))


def test_lookups_from_another_domain(m, n):
    keys, names = fill(m, n)
    names[::2] -= n
    wanted = [*range(keys.max() + 3), 2**40]
    m.size(queries=len(wanted))
    m.reserve(matches=n)
    m.fill(name=names, wanted=wanted)
    m.launch("search", "join", "forget_matches")
    m.expect(first=[next(iter(names[(keys == key) & (names >= 0)]), -1) for key in np.array(wanted)], item=[])
    m.launch("join")
    m.expect(query=np.sort(keys), item=names[np.argsort(keys, kind="stable")])
    m.launch("forget_items", "search")
    m.expect(name=[], first=[-1] * len(wanted))


def test_removal_keeps_order_planes_and_indexes(m, n):
    keys, names = fill(m, n)
    m.launch("weigh", "visit")
    for turn, victim in enumerate([5, 1, 0, 2], 1):
        m.set(victim=victim)
        m.launch("cull")
        keys, names = keys[names % 3 != victim], names[names % 3 != victim]
        m.expect(name=names, place=[[name, turn] for name in names], weight=names, exact=names / 4)
        expect_visits(m, keys, names)


def test_removing_and_appending_in_one_launch(m, n):
    keys, names = fill(m, n)
    m.reserve(items=2 * n)
    m.launch("weigh", "replace")
    stays, added = keys != 1, names[keys == 1] + 1000
    m.expect(name=np.r_[names[stays], added], weight=np.r_[names[stays], 0 * added])
    expect_visits(m, np.r_[keys[stays], 0 * added], np.r_[names[stays], added])
